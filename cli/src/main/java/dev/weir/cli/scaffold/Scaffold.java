package dev.weir.cli.scaffold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a standalone consumer project from the resources beside this class. */
final class Scaffold {
  private static final String NOT_PUBLISHED =
      """
      Weir is not on Maven Central. If Maven cannot find `dev.weir`, run `mvn install -DskipTests` in a checkout of Weir.
      For CI, run `./publish URL` there, and add that repository to `pom.xml`.""";

  private record File(String resource, String path) {}

  private Scaffold() {}

  /**
   * Creates the project's folder inside an existing one, and returns it.
   *
   * @param repository where Weir's artifacts are published, or null if they are only installed
   * @throws FileAlreadyExistsException if anything has that name; nothing is changed then
   */
  public static Path create(Path parent, ProjectName name, @Nullable Repository repository)
      throws IOException {
    Path project = Files.createDirectory(parent.resolve(name.folder()));
    for (File file : files(name)) {
      Path path = project.resolve(file.path());
      Files.createDirectories(requireNonNull(path.getParent()));
      Files.writeString(path, render(file.resource(), name, repository), CREATE_NEW);
    }
    Files.writeString(project.resolve("template.yaml"), ProjectTemplate.of(name), CREATE_NEW);
    return project;
  }

  private static List<File> files(ProjectName name) {
    String folder = name.javaPackage().replace('.', '/') + "/";
    String handler = folder + name.handlerClass();
    return List.of(
        new File("pom.xml", "pom.xml"),
        new File("Handler.java", "src/main/java/" + handler + ".java"),
        new File("HandlerTest.java", "src/test/java/" + handler + "Test.java"),
        new File("TemplateTest.java", "src/test/java/" + folder + "TemplateTest.java"),
        new File("items.json", "events/items.json"),
        new File("Makefile", "Makefile"),
        new File("samconfig.toml", "samconfig.toml"),
        new File("README.md", "README.md"),
        new File("gitignore", ".gitignore"));
  }

  private static String render(String resource, ProjectName name, @Nullable Repository repository)
      throws IOException {
    try (InputStream in = requireNonNull(Scaffold.class.getResourceAsStream(resource + ".in"))) {
      return new String(in.readAllBytes(), UTF_8)
          .replace("@ID@", name.id())
          .replace("@PACKAGE@", name.javaPackage())
          .replace("@CLASS@", name.handlerClass())
          .replace(
              "@ARTIFACTS@",
              repository == null
                  ? NOT_PUBLISHED
                  : "Maven gets Weir from the repository in `pom.xml`.")
          .replace("@REPOSITORIES@", repository == null ? "" : repository.toXml());
    }
  }
}
