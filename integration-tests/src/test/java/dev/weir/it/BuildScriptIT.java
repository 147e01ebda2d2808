package dev.weir.it;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.it.fixtures.Checkout;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code ./test} on a PATH of stand-ins, so that nothing is really installed or built. */
class BuildScriptIT {
  private static final Map<String, String> TOOLS =
      Map.of(
          "javac", "echo javac 17.0.15",
          "mvn", "echo \"mvn $*\"",
          "node", "echo v18.20.4",
          "npm", "",
          "pgbouncer", "",
          "postgres", "");

  private record Result(int code, List<String> lines) {}

  @TempDir Path folder;
  private Path bin;
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void installEverything() throws IOException {
    bin = Files.createDirectory(folder.resolve("bin"));
    environment.put("PATH", bin.toString());
    for (String real : List.of("bash", "dirname", "env", "mv")) {
      Files.createSymbolicLink(bin.resolve(real), onPath(real));
    }
    for (Map.Entry<String, String> tool : TOOLS.entrySet()) {
      program(tool.getKey(), tool.getValue());
    }
    program("sudo", "\"$@\"");
  }

  @Test
  void withEveryToolItOnlyRunsMaven() throws Exception {
    program("apt-get", "echo apt-get");

    assertThat(run("-B")).isEqualTo(new Result(0, List.of("mvn -T2 -B verify")));
  }

  @Test
  void withAptItInstallsWhatIsMissingAndGoesOn() throws Exception {
    Path packages = uninstall("javac", "mvn", "node", "npm");
    program(
        "apt-get",
        "echo \"apt-get $*\"; [[ $2 == update ]] || mv '%s'/* '%s'".formatted(packages, bin));

    Result result = run();

    assertThat(result.code()).isZero();
    assertThat(result.lines())
        .endsWith(
            "apt-get -qq update",
            "apt-get -qq install -y --no-install-recommends default-jdk-headless maven nodejs npm",
            "mvn -T2 verify");
  }

  @Test
  void withoutAptItNamesWhatIsMissingOrTooOld() throws Exception {
    uninstall("npm");
    program("javac", "echo javac 11.0.2");
    program("node", "echo v16.20.0");

    assertStops("missing: JDK 17 or later, Node.js 18 or later, npm.");
  }

  @Test
  void anInstallThatFailsOrDoesNotHelpStopsIt() throws Exception {
    uninstall("node");

    program("apt-get", "exit 100");
    assertStops("apt-get could not install nodejs");
    program("apt-get", "exit 0");
    assertStops("missing: Node.js 18 or later.");
  }

  @Test
  void aWrongJavaHomeIsNamed() throws Exception {
    environment.put("JAVA_HOME", bin.toString());

    assertStops("JAVA_HOME is " + bin);
  }

  @Test
  void aFailedBuildFailsIt() throws Exception {
    program("mvn", "exit 1");

    assertThat(run().code()).isEqualTo(1);
  }

  private void assertStops(String words) throws Exception {
    Result result = run();
    assertThat(result.lines()).last().asString().startsWith("test: " + words);
    assertThat(result.code()).isEqualTo(3);
  }

  private Result run(String... arguments) throws Exception {
    ProcessBuilder builder = new ProcessBuilder(Checkout.file("test").toString());
    builder.command().addAll(List.of(arguments));
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process = builder.redirectErrorStream(true).start();
    List<String> lines = process.inputReader(UTF_8).lines().toList();
    return new Result(process.waitFor(), lines);
  }

  /** Returns the folder that the programs were moved to. */
  private Path uninstall(String... names) throws IOException {
    Path packages = Files.createDirectory(folder.resolve("packages"));
    for (String name : names) {
      Files.move(bin.resolve(name), packages.resolve(name));
    }
    return packages;
  }

  private void program(String name, String body) throws IOException {
    Path file = Files.writeString(bin.resolve(name), "#!/usr/bin/env bash\n" + body + "\n");
    assertThat(file.toFile().setExecutable(true)).isTrue();
  }

  private static Path onPath(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(entry -> Path.of(entry, name).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow();
  }
}
