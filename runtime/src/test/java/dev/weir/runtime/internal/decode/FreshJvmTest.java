package dev.weir.runtime.internal.decode;

import static dev.weir.runtime.internal.decode.Payloads.concat;
import static dev.weir.runtime.internal.decode.Payloads.gzip;
import static dev.weir.runtime.internal.decode.Payloads.gzipRepeated;
import static dev.weir.runtime.internal.decode.Payloads.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.runtime.Decoders;
import dev.weir.runtime.internal.event.EventReader;
import dev.weir.runtime.internal.records.DefaultDecoder;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What only a new JVM can show: which classes are loaded, and what fits a small heap. */
class FreshJvmTest {
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  record Note(String noteId) {}

  @Test
  void eventsBytesAndTextLoadNoDataBinding() throws Exception {
    assertThat(run("text", "-verbose:class"))
        .contains("result: hi")
        .doesNotContain("jackson.databind", "lambda.runtime.events");
  }

  @Test
  void onlyTheTimeTypesInUseAreLoaded() throws Exception {
    assertThat(run("date", "-verbose:class"))
        .contains("result: 2026-03-01", "jsr310.deser.LocalDateDeserializer")
        .doesNotContain("jsr310.deser.InstantDeserializer", "jsr310.ser.");
  }

  @Test
  void aBombIsRefusedWithoutHoldingItsOutput() throws Exception {
    assertThat(run("bomb", "-Xmx32m")).contains("result: the gzip data inflates to more than");
  }

  @Test
  void aValueThatExhaustsTheHeapIsUndecodable() throws Exception {
    assertThat(run("heap", "-Xmx32m")).containsPattern("result: .* too large for the heap");
  }

  @Test
  void aJacksonThatIsNewerThanAnyTestedGetsNoShortcuts(@TempDir Path newer) throws Exception {
    Path source = newer.resolve("PackageVersion.java");
    Files.writeString(
        source,
        """
        package com.fasterxml.jackson.core.json;
        import com.fasterxml.jackson.core.Version;
        public class PackageVersion {
          public static final Version VERSION = new Version(2, 99, 0, null, "a", "jackson-core");
        }
        """);
    String[] compile = {"-proc:none", "-cp", CLASS_PATH, "-d", "" + newer, "" + source};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, compile)).isZero();
    String[] shortcuts = {".json.Binder ", ".decode.BytesParser ", ".event.EventParser "};

    assertThat(run("record", "-verbose:class")).contains(shortcuts);
    assertThat(run("record", "-verbose:class", newer + File.pathSeparator + CLASS_PATH))
        .contains("result: Note[noteId=a]")
        .doesNotContain(shortcuts);
  }

  private static String run(String scenario, String option) throws Exception {
    return run(scenario, option, CLASS_PATH);
  }

  private static String run(String scenario, String option, String classPath) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                option,
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                Scenarios.class.getName(),
                scenario)
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }

  static final class Scenarios {
    private Scenarios() {}

    public static void main(String[] arguments) throws Exception {
      Object result;
      try {
        result = play(arguments[0]);
      } catch (UndecodableException e) {
        result = e.getMessage();
      }
      System.out.println("result: " + result);
    }

    private static Object play(String scenario) throws Exception {
      return switch (scenario) {
        case "text" -> {
          byte[] event = json("{'Records':[{'kinesis':{'sequenceNumber':'1','data':'aGk='}}]}");
          byte[] data = EventReader.read(new ByteArrayInputStream(event)).records().get(0).data();
          Class<?> handler = new ThreadLocal<String>() {}.getClass();
          yield DefaultDecoder.forSubclass(handler, ThreadLocal.class)
              .decode(Decoders.bytes().decode(data));
        }
        case "record" -> {
          Object unused = play("text");
          yield Decoders.json(Note.class).decode(json("{'note_id':'a'}"));
        }
        case "date" -> Decoders.json(LocalDate.class).decode(json("'2026-03-01'"));
        case "bomb" -> Decoders.text().decode(gzipRepeated(" ".repeat(1 << 20), 1000));
        default -> {
          byte[] objects = gzipRepeated("{},".repeat(100_000), 20);
          yield Decoders.json(Object.class)
              .decode(concat(gzip(json("[")), objects, gzip(json("{}]"))));
        }
      };
    }
  }
}
