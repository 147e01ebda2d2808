package dev.weir.cli.dlq;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reduces a cause to what a person would group it by: its words and codes, without its values. */
final class CauseWording {
  private static final String QUOTED = "(?:\"[^\"]*(?:\"|$)|(?<!\\w)'[^']*(?:'|$)|`[^`]*(?:`|$))";

  /** What tells one failure from another, although it has digits or quotes. */
  private static final String TELLING =
      String.join(
          "|",
          // A class, such as S3Exception.
          "\\b(?:[a-z][\\w$]*\\.)+[A-Z][\\w$]*",
          "(?i:\\b(?:http(?:/[\\d.]+)?|status|code|error|errno|sqlstate|returned|responded|response|answered|replied)\\W{1,3}"
              + "(?:with )?)(?:[1-5]\\d\\d|\\d[\\dA-Z]\\w\\d\\w)\\b(?![-.]\\w)",
          "\\b[45]\\d\\d (?=[A-Z][a-z])",
          "\\bORA-\\d{5}",
          "(?i:\\b(?:column|constraint|relation|table|index|field|property|type|invoke|because) )"
              + QUOTED);

  private static final String VALUE =
      String.join(
          "|",
          "[\\w.%+-]+@[\\w.-]+",
          // The host stays, as the service that failed.
          "(?<=://[\\w.-]{1,100}(?::\\d{1,5})?)/\\S*",
          QUOTED,
          "=\\([^)]*(?:\\)|$)",
          "(?<!\\w)[+-]?[\\w-]*\\d[\\w-]*(?:[.,:]\\d+)*");

  private static final Pattern PART = Pattern.compile("(" + TELLING + ")|" + VALUE);

  /** An HTTP status of a failure, unless the word before says that it is something else. */
  private static final Pattern STATUS =
      Pattern.compile(
          "(?<!(?i:\\bid|order|number|line|row)[ =:#]{1,2})"
              + "(?:30[0-8]|4[0-2]\\d|431|451|499|5[0-2]\\d|530)");

  private CauseWording() {}

  /**
   * Returns an entry for each value that {@link #of} leaves out: the value if it could be an HTTP
   * status, and otherwise an empty string.
   */
  static List<String> possibleStatuses(String cause) {
    Matcher status = STATUS.matcher(cause).useTransparentBounds(true);
    return PART.matcher(cause)
        .results()
        .filter(part -> part.group(1) == null)
        .map(value -> status.region(value.start(), value.end()).matches() ? value.group() : "")
        .toList();
  }

  /** The cause must be short, as a {@link LetterSummary}'s is. */
  static String of(String cause) {
    return PART.matcher(cause).replaceAll(part -> part.group(1) == null ? "#" : "$1");
  }
}
