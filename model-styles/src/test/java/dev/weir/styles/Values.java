package dev.weir.styles;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import kotlin.Metadata;
import kotlin.reflect.jvm.ReflectJvmMapping;
import org.jspecify.annotations.Nullable;

/**
 * Makes random values of a model, from a seed.
 *
 * <p>It keeps off the three things that Weir does not promise to read back. Times whose unit is
 * unclear: no count of milliseconds is within 10^10 of 1970. Omitted primitives: no writer leaves
 * out a default. Decimals in an {@code Object}: there are none.
 *
 * <p>It also keeps off what is lost in writing, so that no reader could know it: a region, an
 * offset in a timestamp, an {@code Optional} that is null, an ignored field, and the fraction of a
 * time before 1970 where an old Jackson writes the wrong number for it.
 */
final class Values {
  private static final long YEAR_1900 = -2_208_988_800L;
  private static final long YEAR_2100 = 4_102_444_800L;
  private static final long UNCLEAR_MILLIS = 10_000_000_000L;
  private static final int DEEPEST = 3;
  private static final List<String> TEXTS =
      List.of(
          "",
          " ",
          "null",
          "12",
          "true",
          "o-1",
          "Zoë",
          "東京",
          "😀",
          "\"",
          "\\",
          "\n",
          "\t",
          "\0",
          "\u2028",
          "\ufeff",
          "}{",
          "user_id",
          "2024-03-10");
  private static final List<Double> DOUBLES =
      List.of(
          0.0,
          -0.0,
          0.1,
          1e23,
          Double.MIN_VALUE,
          Double.MAX_VALUE,
          Double.NaN,
          Double.NEGATIVE_INFINITY);
  private static final List<Float> FLOATS =
      List.of(0f, -0f, 0.1f, Float.MIN_VALUE, Float.MAX_VALUE, Float.NaN, Float.POSITIVE_INFINITY);

  private final Random random;
  private final boolean keepsOffsets;
  private final boolean keepsEarlyFractions;
  private int depth;

  Values(long seed, boolean keepsOffsets, boolean keepsEarlyFractions) {
    this.random = new Random(seed);
    this.keepsOffsets = keepsOffsets;
    this.keepsEarlyFractions = keepsEarlyFractions;
  }

  Object next(Type type) {
    if (type instanceof ParameterizedType generic) {
      return container(generic);
    }
    Class<?> raw = (Class<?>) type;
    if (raw.isEnum()) {
      return oneOf(List.of(raw.getEnumConstants()));
    }
    if (raw.isSealed()) {
      return next(oneOf(List.of(raw.getPermittedSubclasses())));
    }
    return raw.getName().startsWith("dev.weir.") ? model(raw) : scalar(raw);
  }

  private Object scalar(Class<?> type) {
    return switch (type.getSimpleName()) {
      case "String" -> oneOf(TEXTS) + (random.nextBoolean() ? "" : oneOf(TEXTS) + oneOf(TEXTS));
      case "char" -> oneOf(List.of('A', '7', ' ', '"', '\0', 'é'));
      case "boolean", "Boolean" -> random.nextBoolean();
      case "byte" -> (byte) whole(Byte.SIZE);
      case "short" -> (short) whole(Short.SIZE);
      case "int", "Integer" -> (int) whole(Integer.SIZE);
      case "long", "Long" -> whole(Long.SIZE);
      case "float" -> random.nextBoolean() ? oneOf(FLOATS) : Float.intBitsToFloat(random.nextInt());
      case "double", "Double" ->
          random.nextBoolean() ? oneOf(DOUBLES) : Double.longBitsToDouble(random.nextLong());
      case "BigInteger" -> big();
      case "BigDecimal" -> new BigDecimal(big(), random.nextInt(-3, 20));
      case "Object" -> next(oneOf(List.of(String.class, Integer.class, Boolean.class)));
      case "UUID" -> new UUID(random.nextLong(), random.nextLong());
      case "URI" ->
          URI.create(oneOf(List.of("", "../a", "urn:x:1", "https://a.example/b%20c?d=é#f")));
      case "byte[]" -> bytes();
      case "Instant" -> instant();
      case "Date" -> Date.from(clearMillis());
      case "LocalDate" -> offsetTime().toLocalDate();
      case "LocalTime" -> offsetTime().toLocalTime();
      case "LocalDateTime" -> offsetTime().toLocalDateTime();
      case "OffsetDateTime" -> offsetTime();
      case "ZonedDateTime" -> offsetTime().toZonedDateTime();
      case "YearMonth" -> YearMonth.from(offsetTime());
      case "Duration" -> Duration.ofSeconds(whole(Integer.SIZE), nanos());
      default -> throw new IllegalArgumentException("no values for " + type);
    };
  }

  private Object container(ParameterizedType type) {
    Type[] of = type.getActualTypeArguments();
    int size = depth < DEEPEST ? random.nextInt(3) : 0;
    if (type.getRawType() == Map.class) {
      Map<Object, Object> map = new LinkedHashMap<>();
      for (int i = 0; i < size; i++) {
        map.put(next(of[0]), next(of[1]));
      }
      return map;
    }
    List<Object> items = Stream.generate(() -> next(of[0])).limit(size).toList();
    if (type.getRawType() == Optional.class) {
      return items.stream().findFirst();
    }
    return type.getRawType() == Set.class ? new LinkedHashSet<>(items) : items;
  }

  private Object model(Class<?> type) {
    depth++;
    try {
      return type.isInterface() ? immutable(type) : fromFields(type);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    } finally {
      depth--;
    }
  }

  private Object fromFields(Class<?> type) throws ReflectiveOperationException {
    List<Field> fields =
        Stream.of(type.getDeclaredFields())
            .filter(field -> !Modifier.isStatic(field.getModifiers()))
            .toList();
    if (!Modifier.isFinal(fields.get(0).getModifiers())) {
      Object bean = type.getConstructor().newInstance();
      for (Field field : fields) {
        field.setAccessible(true);
        field.set(bean, property(field.getGenericType(), true, field));
      }
      return bean;
    }
    Constructor<?> constructor =
        type.getDeclaredConstructor(fields.stream().map(Field::getType).toArray(Class<?>[]::new));
    Object[] arguments = new Object[fields.size()];
    for (int i = 0; i < arguments.length; i++) {
      Field field = fields.get(i);
      boolean nullable =
          !type.isAnnotationPresent(Metadata.class)
              || ReflectJvmMapping.getKotlinProperty(field).getReturnType().isMarkedNullable();
      arguments[i] =
          property(field.getGenericType(), nullable, field, constructor.getParameters()[i]);
    }
    constructor.setAccessible(true);
    return constructor.newInstance(arguments);
  }

  private Object immutable(Class<?> type) throws ReflectiveOperationException {
    Object builder =
        Class.forName(type.getPackageName() + ".Immutable" + type.getSimpleName())
            .getMethod("builder")
            .invoke(null);
    // Sorted, as the order of methods differs from run to run.
    for (Method getter :
        Stream.of(type.getMethods()).sorted(Comparator.comparing(Method::getName)).toList()) {
      Class<?> raw = getter.getReturnType();
      boolean nullable = getter.getAnnotatedReturnType().isAnnotationPresent(Nullable.class);
      builder
          .getClass()
          .getMethod(getter.getName(), Iterable.class.isAssignableFrom(raw) ? Iterable.class : raw)
          .invoke(builder, property(getter.getGenericReturnType(), nullable, getter));
    }
    return builder.getClass().getMethod("build").invoke(builder);
  }

  private Object property(Type type, boolean nullable, AnnotatedElement... places) {
    for (AnnotatedElement place : places) {
      JsonFormat format = place.getAnnotation(JsonFormat.class);
      if (place.isAnnotationPresent(JsonIgnore.class)) {
        return 0;
      }
      if (format != null && format.shape() == JsonFormat.Shape.NUMBER_INT) {
        return clearMillis();
      }
    }
    boolean alwaysThere =
        type instanceof ParameterizedType generic
            ? generic.getRawType() == Optional.class
            : ((Class<?>) type).isPrimitive();
    return nullable && !alwaysThere && random.nextInt(5) == 0 ? null : next(type);
  }

  private long whole(int bits) {
    long least = -1L << (bits - 1);
    return oneOf(
        List.of(
            0L,
            least,
            ~least,
            random.nextLong(-100, 100),
            random.nextLong() >> (Long.SIZE - bits)));
  }

  private BigInteger big() {
    BigInteger size = new BigInteger(random.nextInt(100), random);
    return random.nextBoolean() ? size : size.negate();
  }

  private byte[] bytes() {
    byte[] bytes = new byte[random.nextInt(8)];
    random.nextBytes(bytes);
    return bytes;
  }

  private int nanos() {
    return oneOf(List.of(0, random.nextInt(1000) * 1_000_000, random.nextInt(1_000_000_000)));
  }

  private Instant instant() {
    long seconds =
        random.nextInt(20) == 0 ? random.nextLong(2) : random.nextLong(YEAR_1900, YEAR_2100);
    return Instant.ofEpochSecond(seconds, seconds >= 0 || keepsEarlyFractions ? nanos() : 0);
  }

  private Instant clearMillis() {
    Instant time = instant().truncatedTo(ChronoUnit.MILLIS);
    return Math.abs(time.toEpochMilli()) < UNCLEAR_MILLIS ? clearMillis() : time;
  }

  private OffsetDateTime offsetTime() {
    return instant()
        .atOffset(ZoneOffset.ofTotalSeconds(keepsOffsets ? random.nextInt(-48, 57) * 900 : 0));
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
