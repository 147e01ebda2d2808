package dev.weir.runtime.internal.json;

import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.annotation.Annotation;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Jackson's annotations, with what Weir does about those of Gson and of Jackson 3. */
final class Annotations extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1L;
  private static final String JACKSON_3 = "tools.jackson.databind.annotation.";
  private static final Set<String> FOR_WRITING =
      Set.of("JsonSerialize", "JsonAppend", "JacksonStdImpl");

  /** Returns the name and the alternates that {@code SerializedName} gives a field, if any. */
  static List<String> gsonNames(Class<?> type, String javaName) {
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Field field : owner.getDeclaredFields()) {
        if (field.getName().equals(javaName)) {
          return gsonNames(field);
        }
      }
    }
    return List.of();
  }

  private static List<String> gsonNames(Field field) {
    for (Annotation each : field.getAnnotations()) {
      Class<?> kind = each.annotationType();
      if (kind.getName().endsWith("gson.annotations.SerializedName")) {
        try {
          List<String> names =
              new ArrayList<>(List.of((String[]) kind.getMethod("alternate").invoke(each)));
          names.add(0, (String) kind.getMethod("value").invoke(each));
          return names;
        } catch (ReflectiveOperationException e) {
          throw new LinkageError("Gson is older than 2.4", e);
        }
      }
    }
    return List.of();
  }

  /** Gson sets a private field, so a class that was written for it may have no setter. */
  @Override
  public @Nullable PropertyName findNameForDeserialization(Annotated annotated) {
    PropertyName name = super.findNameForDeserialization(annotated);
    return name == null
            && annotated instanceof AnnotatedField field
            && !field.isTransient()
            && !field.getDeclaringClass().isRecord()
            && !gsonNames(field.getAnnotated()).isEmpty()
        ? PropertyName.USE_DEFAULT
        : name;
  }

  /** Jackson asks this of every class and property that it is going to read. */
  @Override
  public @Nullable Object findDeserializer(Annotated annotated) {
    Object named = super.findDeserializer(annotated);
    if (annotated instanceof AnnotatedMember member && member.getAllAnnotations() != null) {
      member.getAllAnnotations().annotations().forEach(each -> refuseJackson3(each, annotated));
    } else if (annotated instanceof AnnotatedClass && named == null) {
      for (Class<?> type : ClassUtil.findRawSuperTypes(annotated.getRawType(), null, true)) {
        List.of(type.getDeclaredAnnotations()).forEach(each -> refuseJackson3(each, annotated));
      }
    }
    // To name Jackson's own deserializer for a time would only get round Weir's check of it.
    return named instanceof Class<?> type
            && type.getName().startsWith("com.fasterxml.jackson.datatype.jsr310.deser.")
        ? null
        : named;
  }

  private static String nameOf(Annotated annotated) {
    if (annotated instanceof AnnotatedParameter parameter
        && parameter.getMember() instanceof Executable creator) {
      return parameter.getFullName() + creator.getParameters()[parameter.getIndex()].getName();
    }
    return annotated instanceof AnnotatedMember member ? member.getFullName() : annotated.getName();
  }

  private static void refuseJackson3(Annotation annotation, Annotated on) {
    Class<?> kind = annotation.annotationType();
    if (!kind.getName().startsWith(JACKSON_3) || FOR_WRITING.contains(kind.getSimpleName())) {
      return;
    }
    String twin = JsonDeserialize.class.getPackageName() + "." + kind.getSimpleName();
    try {
      if (on.hasAnnotation(Class.forName(twin))) {
        return;
      }
    } catch (ClassNotFoundException onlyInJackson3) {
      // It is passed over all the more.
    }
    throw new TypeSurvey.Refusal(
        nameOf(on)
            + " has Jackson 3's @"
            + kind.getSimpleName()
            + ", which Weir's Jackson 2 would pass over. Add @"
            + twin
            + ". "
            + TypeSurvey.IF_NOT_YOURS
            + " Or pass a decoder that calls your Jackson 3 mapper.");
  }
}
