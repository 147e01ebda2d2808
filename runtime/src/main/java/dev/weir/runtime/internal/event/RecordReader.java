package dev.weir.runtime.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.runtime.internal.classpath.JacksonVersions;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.Base64;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the elements of one event's {@code Records}, reusing what they have in common. */
final class RecordReader {
  private static final int MAX_TIMESTAMP_LENGTH = 64;
  private static final FieldOrder RECORD =
      new FieldOrder(
          "kinesis",
          "eventSource",
          "eventVersion",
          "eventID",
          "eventName",
          "invokeIdentityArn",
          "awsRegion",
          "eventSourceARN");
  private static final FieldOrder KINESIS =
      new FieldOrder(
          "kinesisSchemaVersion",
          "partitionKey",
          "sequenceNumber",
          "data",
          "approximateArrivalTimestamp");

  private final JsonParser parser;
  private final BatchBuilder batch;
  private final @Nullable EventParser shortcuts;

  // Usually the same in every record, so it is built once.
  private @Nullable String lastShardId;
  private byte @Nullable [] lastShardSpelling;

  private @Nullable Ending usualEnding;

  private @Nullable String sequenceNumber;
  private @Nullable String partitionKey;
  private long arrivalMillis;
  private byte @Nullable [] data;
  private @Nullable String defect;

  RecordReader(JsonParser parser, BatchBuilder batch) {
    // On a newer Jackson the class might not even load.
    this.shortcuts =
        JacksonVersions.allowsShortcuts() && parser instanceof EventParser own ? own : null;
    this.parser = parser;
    this.batch = batch;
  }

  /** Adds the record at the parser's current token to the batch. */
  void readRecord() throws IOException {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      throw batch.notKinesis(null);
    }
    String source = null;
    String arn = null;
    String shardId = null;
    boolean hasKinesis = false;
    int behindId = -1;
    int place = 0;
    for (String name; (name = RECORD.next(parser, place)) != null; place++) {
      JsonToken value = parser.nextToken();
      if (value == JsonToken.VALUE_STRING) {
        switch (name) {
          case "eventSource", "EventSource" -> source = hasKinesis ? null : parser.getText();
          case "eventSourceARN" -> arn = parser.getText();
          case "eventID" -> {
            shardId = readShardId();
            behindId = shortcuts != null && hasKinesis && arn == null ? shortcuts.endOfValue() : -1;
            arn = behindId < 0 ? arn : skipUsualEnding();
          }
          default -> {}
        }
      } else if (value == JsonToken.START_OBJECT && name.equals("kinesis")) {
        if (hasKinesis) {
          throw batch.invalid("has more than one \"kinesis\" field");
        }
        hasKinesis = true;
        readKinesis();
      } else {
        parser.skipChildren();
      }
    }
    if (!hasKinesis) {
      throw batch.notKinesis(source);
    }
    if (usualEnding == null && behindId >= 0 && shortcuts != null && shortcuts.isOnFirstLine()) {
      usualEnding = new Ending(shortcuts.since(behindId), arn);
    }
    batch.add(arn, shardId, sequenceNumber, partitionKey, arrivalMillis, data, defect);
  }

  /** Returns the current string up to its colon, or null if it has none. */
  private @Nullable String readShardId() throws IOException {
    byte[] spelling = lastShardSpelling;
    if (spelling == null || shortcuts == null || !shortcuts.skipIfStartsWith(spelling)) {
      String id = parser.getText();
      int colon = id.indexOf(':');
      lastShardId = colon < 0 ? null : id.substring(0, colon);
      // Text that needs an escape could match the spelling of other text.
      boolean plain = colon >= 0;
      for (int i = 0; plain && i < colon; i++) {
        char c = id.charAt(i);
        plain = c > '"' && c <= '~' && c != '\\';
      }
      lastShardSpelling = plain ? id.substring(0, colon + 1).getBytes(UTF_8) : null;
    }
    return lastShardId;
  }

  /** Skips to the record's end if it ends as the first did, and then returns the ARN in between. */
  private @Nullable String skipUsualEnding() {
    return usualEnding != null && shortcuts != null && shortcuts.skipIfNext(usualEnding.text)
        ? usualEnding.arn
        : null;
  }

  private void readKinesis() throws IOException {
    sequenceNumber = null;
    partitionKey = null;
    arrivalMillis = 0;
    data = null;
    defect = null;
    int place = 0;
    for (String name; (name = KINESIS.next(parser, place)) != null; place++) {
      if (parser.nextToken() == JsonToken.VALUE_NULL) {
        continue;
      }
      switch (name) {
        case "sequenceNumber" -> sequenceNumber = readScalar(name, sequenceNumber);
        case "partitionKey" -> partitionKey = readScalar(name, partitionKey);
        case "approximateArrivalTimestamp" -> arrivalMillis = readEpochMillis(parser);
        case "data" -> readData();
        default -> {}
      }
      parser.skipChildren();
    }
  }

  private String readScalar(String name, @Nullable String earlier) throws IOException {
    if (earlier != null) {
      throw batch.invalid("has more than one \"" + name + "\" field");
    }
    if (parser.currentToken().isStructStart()) {
      throw batch.invalid("has a \"" + name + "\" that is not text");
    }
    return parser.getText();
  }

  /** The parser's own base64 reading is no use here: it cannot go on after a bad character. */
  private void readData() throws IOException {
    if (data != null) {
      throw batch.invalid("has more than one \"data\" field");
    }
    if (!parser.hasToken(JsonToken.VALUE_STRING)) {
      data = EventReader.copyValue(parser);
      defect = "the record's data is not base64 text but another JSON value";
      return;
    }
    data = shortcuts == null ? null : shortcuts.decodeBase64();
    if (data == null) {
      decodeData(parser.getText());
    }
  }

  private void decodeData(String text) {
    data = fromBase64(text);
    if (data == null) {
      data = text.getBytes(UTF_8);
      defect = "the record's data is not valid base64";
    }
  }

  /** Returns the bytes, or null if the text is not base64. */
  static byte @Nullable [] fromBase64(String text) {
    try {
      // The base64 command wraps its lines.
      return Base64.getDecoder().decode(text.replace("\n", "").replace("\r", "").replace(" ", ""));
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  /** Returns 0 for what is no time: a record is never refused for its timestamp. */
  static long readEpochMillis(JsonParser parser) throws IOException {
    int length = parser.getTextLength();
    if (parser.currentToken().isStructStart() || length == 0 || length > MAX_TIMESTAMP_LENGTH) {
      return 0;
    }
    try {
      // A double is exact to the millisecond far past year 9999, and cheap for any exponent.
      double time =
          parser.currentToken().isNumeric()
              ? parser.getDoubleValue()
              : new BigDecimal(parser.getText()).doubleValue();
      // What would be beyond that year as seconds can only be milliseconds.
      return Math.round(time * 1000 < BatchBuilder.YEAR_10000_MILLIS ? time * 1000 : time);
    } catch (NumberFormatException e) {
      return isoEpochMillis(parser.getText());
    }
  }

  private static long isoEpochMillis(String text) {
    try {
      return Instant.from(OffsetDateTime.parse(text.replace(' ', 'T'), Iso.TIME)).toEpochMilli();
    } catch (DateTimeException | ArithmeticException e) {
      return 0;
    }
  }

  /** Apart, so that an event from Lambda, whose times are numbers, does not pay to build it. */
  private static final class Iso {
    /** The lenient offset may be +01, +0100 or +01:00. */
    static final DateTimeFormatter TIME =
        new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .parseLenient()
            .appendOffset("+HH", "Z")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);
  }

  /** What follows a record's {@code eventID}. Lambda writes the same for each record of a batch. */
  private static final class Ending {
    final byte[] text;
    final @Nullable String arn;

    Ending(byte[] text, @Nullable String arn) {
      this.text = text;
      this.arn = arn;
    }
  }
}
