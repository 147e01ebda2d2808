package dev.weir.cli.dlq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.DeadLetter;
import dev.weir.Position;
import dev.weir.cli.Run;
import dev.weir.cli.console.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExportedLettersTest {
  /** Version 1, as it was first written. It must stay readable. */
  private static final String TEXT_LINE =
      """
      {"weirExport":1,"reason":"POISON","detail":"no nights","id":"s/shardId-0/9.0.0/8482ac61f43777f8",\
      "partitionKey":"hotel-7","streamArn":"s","shardId":"shardId-0","sequenceNumber":"9",\
      "subSequenceNumber":0,"part":0,"wholeRecord":true,"arrivalTime":"2026-03-01T08:15:30.250Z",\
      "attempts":1,"functionName":"bookings","functionVersion":"12","requestId":"r",\
      "time":"2026-03-01T08:15:31Z","causes":[],\
      "sha256":"0513a329b07b9deafe36646b3863ca53c579d67ce6790300da31ea7f0d87a056",\
      "text":"{\\"guest\\":\\"Zo\\u00EB\\"}"}""";

  private static final String DATA_LINE =
      TEXT_LINE
          .replaceFirst("\"text\":.*", "\"data\":\"+/8=\"}")
          .replace("/9.0.0", "/10.0.0")
          .replace("\"9\"", "\"10\"");
  private static final String MESSAGE_LINE = "{\"weirExport\":1,\"message\":\"not ours\"}";

  @TempDir private Path folder;

  private List<DeadLetter> read(String content, Charset charset) throws Exception {
    Path file = Files.writeString(folder.resolve("letters.ndjson"), content, charset);
    Terminal terminal =
        new Terminal(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            OutputStream.nullOutputStream());
    try (ExportedLetters export = ExportedLetters.read(file, terminal)) {
      List<DeadLetter> letters = new ArrayList<>();
      for (QueuedLetter letter : export.letters()) {
        letters.add(export.load(letter));
      }
      return letters;
    }
  }

  @Test
  void versionOneIsReadInStreamOrder() throws Exception {
    List<DeadLetter> letters =
        read(String.join("\n", DATA_LINE, MESSAGE_LINE, TEXT_LINE, TEXT_LINE), UTF_8);

    assertThat(letters).hasSize(2);
    assertThat(letters.get(0).data()).asString(UTF_8).isEqualTo("{\"guest\":\"Zoë\"}");
    assertThat(letters.get(0).origin())
        .isEqualTo(
            new DeadLetter.Origin(
                "s",
                "shardId-0",
                new Position("9", 0, 0),
                "hotel-7",
                Instant.parse("2026-03-01T08:15:30.250Z"),
                true));
    assertThat(letters.get(1).data()).containsExactly(0xFB, 0xFF);
  }

  @Test
  void theFileMayBeSavedAsPeopleSaveFiles() throws Exception {
    List<DeadLetter> clean = read(TEXT_LINE + "\n" + DATA_LINE + "\n", UTF_8);
    String pretty = new ObjectMapper().readTree(TEXT_LINE).toPrettyString();

    assertThat(read("\uFEFF" + TEXT_LINE + "\r\n\r\n" + DATA_LINE, UTF_8)).isEqualTo(clean);
    assertThat(read("\uFEFF" + pretty + "\r\n" + DATA_LINE, Charset.forName("UTF-16LE")))
        .isEqualTo(clean);
    assertThat(read("[" + pretty + "," + DATA_LINE + "]", UTF_8)).isEqualTo(clean);
  }

  @Test
  void aLetterThatNeverHadBytesIsRead() throws Exception {
    String empty =
        TEXT_LINE.replaceFirst(
            "0513a329.*",
            "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855\",\"text\":\"\"}");

    assertThat(read(empty, UTF_8).get(0).data()).isEmpty();
  }

  @Test
  void aRedriveSaysThatItLeavesOutBareMessages() {
    Run run =
        Run.inProcess(
            (TEXT_LINE + MESSAGE_LINE).getBytes(UTF_8),
            "dlq redrive --file - --function bookings --dry-run".split(" ", -1));

    assertThat(run.err()).contains("cannot be sent: 1", "would send: 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"ë", "€", "ü", "é\\\"", "ÿ"})
  void windows1252IsNamed(String letter) {
    String edited = DATA_LINE + "\n" + TEXT_LINE.replace("\\u00EB", letter);
    byte[] file = edited.getBytes(Charset.forName("windows-1252"));

    Run.inProcess(file, "dlq redrive --file - --function bookings --dry-run".split(" ", -1))
        .assertRefused(2, "line 2", "not UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "text":.*        | "text":{"secret":1}}       | must be a JSON string
          "text":.*        | "text":"secret             | is cut short
          "text":.*        | "text":"a","data":"YQ=="}  | one of "text" and "data"
          "text":.*        | "data":"secret!"}          | not base64
          "text":.*        | "text":""}                 | has been emptied
          guest            | secret                     | twice, with different payloads
          "weirExport":1   | "weirExport":2             | version
          "weirExport":1   | "secret":1                 | did not write it
          "sequenceNumber" | "secret"                   | sequenceNumber
          """)
  void aBadLineIsNamedAndNothingIsSent(String pattern, String replacement, String words)
      throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("bad.ndjson"),
            TEXT_LINE + "\n" + TEXT_LINE.replaceFirst(pattern, replacement));

    Run run =
        Run.inProcess(
            new byte[0],
            "dlq",
            "redrive",
            "--file",
            file.toString(),
            "--function",
            "bookings",
            "--dry-run");

    run.assertRefused(2, "line 2", words);
    assertThat(run.err()).doesNotContain("secret");
  }
}
