package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.databind.node.TextNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people and other tools save them are read rightly, or refused with their cause. */
class InputFormsTest {
  private static final Charset WINDOWS = Charset.forName("windows-1252");
  private static final String HANDLER = "--handler=" + TestHandlers.Obedient.class.getName();
  private static final String LINES = "{\"guest\":\"Zoë\"}\r\n{\"guest\":\"Ann\"}\r\n";
  private static final String OBJECT = "{\n  \"guests\": [\n    \"Zoë\",\n    \"Ann\"\n  ]\n}\n";

  static List<Arguments> notNdjson() throws IOException {
    return List.of(
        form("an object over lines", OBJECT.getBytes(UTF_8), "jq -c ."),
        form("after a mark", ("\uFEFF\r\n" + OBJECT).getBytes(UTF_8), "line 2"),
        form("commas first", "{ \"a\": 1\n, \"b\":\n2\n}".getBytes(UTF_8), "jq -c ."),
        form("an array over lines", ("[\n" + OBJECT + "]").getBytes(UTF_8), "JSON array"),
        form("an element a line", "[{\"a\":1},\n{\"a\":2}\n]".getBytes(UTF_8), "JSON array"),
        form("PowerShell's UTF-16", ("\uFEFF" + LINES).getBytes(UTF_16LE), "UTF-16"),
        form("UTF-16 from a blank line on", ("\r\n" + LINES).getBytes(UTF_16), "UTF-16"),
        form("UTF-16 without a mark", LINES.getBytes(UTF_16BE), "UTF-16"),
        form("gzip", gzip(LINES), "gunzip"));
  }

  @ParameterizedTest
  @MethodSource("notNdjson")
  void runHandlesNothing(byte[] file, String cause, @TempDir Path folder) throws IOException {
    Path saved = Files.write(folder.resolve("saved"), file);

    Run.inProcess(file, "run", "-", HANDLER).assertRefused(2, "standard input", cause);
    Run.inProcess(new byte[0], "run", saved.toString(), HANDLER).assertRefused(2, "saved", cause);
  }

  @ParameterizedTest
  @MethodSource("notNdjson")
  void putSendsNothing(byte[] file, String cause) throws IOException {
    assertPutRefuses(file, cause);
    assertPutRefuses(file, cause, "--array=keep");
  }

  @Test
  void putSplitsNoArrayThatItCannotDecode() throws IOException {
    assertPutRefuses("[{\"guest\":\"Zoë\"}]".getBytes(WINDOWS), "not UTF-8", "--array=split");
    assertPutRefuses(gzip("[1]"), "compressed", "--array=split");
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"guest\":\"Zo", "[INFO] started", "{\"a\":1}}", "1\n{\"a\":"})
  void aBrokenRecordStillReachesTheHandler(String start) {
    Run run = Run.inProcess((start + "\n{}\n").getBytes(UTF_8), "run", "-", HANDLER);

    assertThat(run.code()).as(run.err()).isZero();
    assertThat(run.err()).contains("the handler gets it as it is");
  }

  @Test
  void invokeSaysThatAnEventIsNotUtf8() {
    String event = new String(TestHandlers.event("clé", "good"), UTF_8);

    Run.inProcess(event.getBytes(WINDOWS), "invoke", "-e", "-", HANDLER)
        .assertRefused(2, "standard input", "not UTF-8");
    Run.inProcess(event.getBytes(UTF_16), "invoke", "-e", "-", HANDLER)
        .assertAnswered(Run.NO_FAILURES);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sam.yaml", "cdk.json"})
  void doctorReadsTheOutputOfGetTemplate(String name) throws IOException {
    String template = Files.readString(Path.of("src/test/resources/dev/weir/cli/doctor", name));
    // The AWS CLI prints a JSON template as an object, and any other as a string.
    String body = name.endsWith(".json") ? template : TextNode.valueOf(template).toString();
    Run plain = doctor(template);

    assertThat(plain.out()).contains("mappings");
    assertThat(doctor("{\"TemplateBody\": " + body + ", \"StagesAvailable\": [\"Original\"]}"))
        .isEqualTo(plain);
    assertThat(doctor(body)).as("with --query TemplateBody").isEqualTo(plain);
  }

  @Test
  void doctorSaysThatALineNumberIsThatOfTheBody() {
    doctor("{\"TemplateBody\": \"a: 1\\na: 2\"}").assertRefused(2, "TemplateBody", "line 2");
  }

  private static Run doctor(String template) {
    return Run.inProcess(template.getBytes(UTF_8), "doctor", "-", "--json");
  }

  private static void assertPutRefuses(byte[] file, String cause, String... options)
      throws IOException {
    try (RefusingAws aws = new RefusingAws("AccessDeniedException")) {
      Stream<String> put = Stream.of("put", "s", "--region=us-east-1", "--endpoint-url", aws.url());
      Run run = Run.inProcess(file, Stream.concat(put, Stream.of(options)).toArray(String[]::new));

      assertThat(aws.signers).as("requests").isEmpty();
      run.assertRefused(2, cause, "nothing was sent");
    }
  }

  private static Arguments form(String name, byte[] file, String cause) {
    return arguments(named(name, file), cause);
  }

  private static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(text.getBytes(UTF_8));
    }
    return bytes.toByteArray();
  }
}
