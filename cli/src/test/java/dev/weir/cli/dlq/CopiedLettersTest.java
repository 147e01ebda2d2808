package dev.weir.cli.dlq;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.DeadLetter;
import dev.weir.DeadLetter.Reason;
import dev.weir.Position;
import dev.weir.cli.Run;
import dev.weir.cli.console.Terminal;
import dev.weir.runtime.internal.deadletter.LetterWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads objects of the dead-letter bucket, as {@code aws s3 sync} leaves them. */
class CopiedLettersTest {
  /** Version 1, as it was first written. It must stay readable. */
  private static final Path VERSION_1 =
      Path.of("src/test/resources/dev/weir/cli/dlq/copies-version-1.ndjson");

  private final DeadLetter large = letter("7", 300_000, Reason.POISON);
  private final List<String> chunks = LetterWriter.bodies(large);

  @TempDir private Path folder;

  @Test
  void versionOneIsRead() throws Exception {
    try (ExportedLetters copies = read(VERSION_1)) {
      assertThat(copies.letters()).hasSize(1);
      DeadLetter letter = copies.load(copies.letters().get(0));
      assertThat(letter.data()).asString(UTF_8).isEqualTo("{\"nights\":0}");
      assertThat(letter.origin().partitionKey()).isEqualTo("hotel-7");
      assertThat(letter.id()).endsWith("/9.0.0/8482ac61f43777f8");
      assertThat(copies.holdsMessage("not\nours")).isTrue();
    }
  }

  @Test
  void chunksAreFoundAcrossObjectsAndRepeatsAreFolded() throws Exception {
    DeadLetter small = letter("10", 5, Reason.POISON);
    write("01/a.ndjson", LetterWriter.bodies(small).get(0), chunks.get(2));
    write("01/b.ndjson", chunks.get(0), chunks.get(2));
    write("02/c.ndjson", chunks.get(1), LetterWriter.bodies(small).get(0));
    write("02/.DS_Store", "a file manager's own");

    try (ExportedLetters copies = read(folder)) {
      assertThat(copies.letters()).hasSize(2);
      assertThat(copies.load(copies.letters().get(0))).isEqualTo(large);
      assertThat(copies.load(copies.letters().get(1))).isEqualTo(small);
    }
  }

  @Test
  void aLetterCountsAsRescuedIfAnyCopyIs() throws Exception {
    write("a.ndjson", LetterWriter.bodies(letter("7", 5, Reason.POISON)).get(0));
    write("b.ndjson", LetterWriter.bodies(letter("7", 5, Reason.RESCUED)).get(0));

    try (ExportedLetters copies = read(folder)) {
      assertThat(copies.letters()).singleElement().matches(QueuedLetter::isRescued);
    }
  }

  @Test
  void aLetterThatLacksAChunkIsNamedAndIsNoCopy() throws Exception {
    write("a.ndjson", chunks.get(0), chunks.get(2));

    assertThat(dryRun().out()).contains("damaged", "hotel", "found 2 of 3 chunks");
    try (ExportedLetters copies = read(folder)) {
      assertThat(copies.holds(LetterSummary.of(large, 300_000))).isFalse();
      write("b.ndjson", chunks.get(1));
    }
    try (ExportedLetters copies = read(folder)) {
      assertThat(copies.holds(LetterSummary.of(large, 300_000))).isTrue();
    }
  }

  @Test
  void anExportOfTheSameLetterIsFoldedUnlessItWasChanged() throws Exception {
    write("a.ndjson", chunks.toArray(String[]::new));
    write("export.ndjson", ExportFormat.of(chunks.get(0), large.content()).toString());
    assertThat(dryRun().err()).contains("would send: 1");

    write("export.ndjson", ExportFormat.of(chunks.get(0), ByteBuffer.allocate(1)).toString());
    dryRun().assertRefused(2, "twice, with different payloads");
  }

  @Test
  void aBadObjectIsNamedAndNothingIsSent() throws Exception {
    String line = LetterWriter.bodies(letter("10", 5, Reason.POISON)).get(0);
    write("a.ndjson", chunks.toArray(String[]::new));

    write("b.ndjson", line, line.substring(0, 200));
    dryRun().assertRefused(2, "b.ndjson, line ", "cut short");
    write("b.ndjson", line, line.replaceFirst("\"data\":\".*", "\"data\":\"MTIzNDU=\"}"));
    dryRun().assertRefused(2, "b.ndjson, line 2", "do not match");
    write("b.ndjson", line.replace("Letter\":1", "Letter\":2"));
    dryRun().assertRefused(2, "b.ndjson, line 1", "newer Weir");
  }

  @Test
  void copiesThatHaveOutlivedTheirMarkersAreSentOnlyIfAskedFor() throws Exception {
    write("a.ndjson", LetterWriter.bodies(letter("10", 5, Reason.POISON)).get(0));
    List<String> command =
        new ArrayList<>(List.of("dlq", "redrive", "--file", folder.toString(), "--function", "f"));

    Run.inProcess(new byte[0], command.toArray(String[]::new))
        .assertRefused(2, "more than 30 days old: 1", "--yes");

    command.add("--yes");
    assertThat(Run.inProcess(new byte[0], command.toArray(String[]::new)).err())
        .as("no Lambda listens")
        .contains("lambda:InvokeFunction on function f");
  }

  @Test
  void anEmptyFolderIsRefused() {
    dryRun().assertRefused(2, "holds no letter");
  }

  private Run dryRun() {
    return Run.inProcess(
        new byte[0], "dlq", "redrive", "--file", folder.toString(), "--function", "f", "--dry-run");
  }

  private void write(String name, String... lines) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), List.of(lines));
  }

  private static ExportedLetters read(Path path) {
    OutputStream nowhere = OutputStream.nullOutputStream();
    return ExportedLetters.read(
        path, new Terminal(InputStream.nullInputStream(), nowhere, nowhere));
  }

  private static DeadLetter letter(String number, int size, Reason reason) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    Instant time = Instant.parse("2026-03-01T08:00:00Z");
    return new DeadLetter(
        "id-" + number,
        new DeadLetter.Origin("s", "shardId-0", new Position(number, 0, 0), "hotel", time, true),
        ByteBuffer.wrap(bytes),
        new DeadLetter.Failure(reason, "why", List.of(), 1),
        new DeadLetter.Sender("f", "1", "r", time));
  }
}
