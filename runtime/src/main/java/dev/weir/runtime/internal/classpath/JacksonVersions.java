package dev.weir.runtime.internal.classpath;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.Version;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;

/**
 * Refuses a Jackson that cannot work, with an {@link IllegalStateException} that has the remedy.
 *
 * <p>It asks Jackson's classes and not its Maven metadata, which a jar that holds a relocated copy
 * of Jackson has too.
 */
public final class JacksonVersions {
  private static final String BOM = "com.fasterxml.jackson:jackson-bom";
  static final Library OLDEST = new Library("Jackson", 2, 15, 3);

  /** Raise it with the version that Weir builds on, once the shortcuts' tests pass there. */
  static final int NEWEST_TESTED_MINOR = 23;

  private static final int FIRST_MINOR_WITH_IS_REQUIRED = 19;

  private JacksonVersions() {}

  /** Checks the parser, which every handler uses. It loads nothing of data binding. */
  public static void requireCore() {
    core().requireAtLeast(OLDEST, BOM);
  }

  /**
   * Returns whether the classes that reach into Jackson's internals are known to fit this version.
   */
  public static boolean allowsShortcuts() {
    return com.fasterxml.jackson.core.json.PackageVersion.VERSION.getMinorVersion()
        <= NEWEST_TESTED_MINOR;
  }

  /** Checks all that a mapper needs. Call it before the first mapper is made. */
  public static void requireDataBinding() {
    requireCore();
    Library databind =
        library("jackson-databind", com.fasterxml.jackson.databind.cfg.PackageVersion.VERSION);
    databind.requireAtLeast(OLDEST, BOM);
    databind.requireInStep(core(), BOM);
    // The modules use so little of data binding that they need not be in step with it.
    library("jackson-datatype-jsr310", com.fasterxml.jackson.datatype.jsr310.PackageVersion.VERSION)
        .requireAtLeast(OLDEST, BOM);
    library("jackson-datatype-jdk8", com.fasterxml.jackson.datatype.jdk8.PackageVersion.VERSION)
        .requireAtLeast(OLDEST, BOM);
    requireAnnotationsFor(databind);
  }

  /** The annotations have no class that gives their version, so this uses what databind will. */
  private static void requireAnnotationsFor(Library databind) {
    try {
      var unused = new JacksonAnnotationIntrospector();
      if (databind.minor() >= FIRST_MINOR_WITH_IS_REQUIRED) {
        var unusedToo = JsonProperty.class.getMethod("isRequired");
      }
    } catch (LinkageError | NoSuchMethodException e) {
      throw new IllegalStateException(
          databind
              + " does not work with the older jackson-annotations on the class path. Import "
              + BOM
              + ", so that both have one version",
          e);
    }
  }

  private static Library core() {
    return library("jackson-core", com.fasterxml.jackson.core.json.PackageVersion.VERSION);
  }

  private static Library library(String name, Version version) {
    return new Library(
        name, version.getMajorVersion(), version.getMinorVersion(), version.getPatchLevel());
  }
}
