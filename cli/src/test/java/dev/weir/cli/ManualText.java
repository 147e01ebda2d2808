package dev.weir.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the examples in a page of Markdown or of help. */
final class ManualText {
  private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```");
  private static final Pattern SPAN = Pattern.compile("`([^`]+)`");
  private static final Pattern COMMAND =
      Pattern.compile("(?m)(?:^ *(?:\\$ )?|[|&;] +|\\()(?:\\./)?weir +(.*)");
  private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|([^\\s)]+)");
  private static final Pattern SHELL = Pattern.compile("[|&;<>#].*|2>.*");
  private static final Pattern OPTION_ROW = Pattern.compile("(?m)^\\| (`-[^\\n]*?) \\| (.*)");
  private static final Pattern OPTION_WITH_VALUE = Pattern.compile("`(--[a-z-]+) [^`]+`");
  private static final Pattern VALUE =
      Pattern.compile("\\b(?:\\d[\\w:/-]*|latest|trim-horizon|[A-Z]{5,})\\b");

  private ManualText() {}

  /** Returns the code of a page: its shell blocks, and each span between backticks. */
  static List<String> code(String markdown) {
    List<String> code = new ArrayList<>(spans(FENCE.matcher(markdown).replaceAll("")));
    FENCE
        .matcher(markdown)
        .results()
        .filter(block -> !block.group(1).equals("text"))
        .forEach(block -> code.add(block.group(2)));
    return code;
  }

  private static List<String> spans(String text) {
    return SPAN.matcher(text)
        .results()
        .map(span -> span.group(1).replace("\\|", "|").replaceAll("\\s+", " "))
        .toList();
  }

  /** Returns the arguments of each call of weir in shell text. */
  static List<List<String>> commands(String shell) {
    List<List<String>> commands = new ArrayList<>();
    var call = COMMAND.matcher(shell.replace("\\\n", " "));
    for (int from = 0; call.find(from); from = call.start(1)) {
      commands.add(words(call.group(1)));
    }
    return commands;
  }

  /** Splits as a shell does, up to the first pipe, redirection or comment. */
  static List<String> words(String line) {
    return WORD.matcher(line)
        .results()
        .takeWhile(word -> !SHELL.matcher(word.group()).matches())
        .map(word -> word.group(word.group(1) != null ? 1 : word.group(2) != null ? 2 : 3))
        .toList();
  }

  /** Returns each option that heads a table's row, with each value that the row shows as code. */
  static List<List<String>> optionsInTables(String markdown) {
    List<List<String>> examples = new ArrayList<>();
    for (MatchResult row : OPTION_ROW.matcher(markdown).results().toList()) {
      for (MatchResult option : OPTION_WITH_VALUE.matcher(row.group(1)).results().toList()) {
        spans(row.group(2)).stream()
            .filter(VALUE.asMatchPredicate())
            .forEach(value -> examples.add(List.of(option.group(1), value)));
      }
    }
    return examples;
  }

  /** Returns the values that an option's help shows. What follows ", and" explains them. */
  static Stream<String> values(String description) {
    return VALUE.matcher(description.split(", and ", 2)[0]).results().map(MatchResult::group);
  }
}
