package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.cli.console.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/**
 * The command takes every example in the manual and in its help. Each goes through the parser. A
 * command reads times, sizes and the like only as it runs, so each such value is also given to a
 * real run, which ends at a local server that refuses it.
 */
class DocumentedExamplesTest {
  private static final Set<String> OF_OTHER_TOOLS =
      Set.of("--cached", "--parameter-overrides", "--query");

  /** The labels of options that name something. The value of any other option is tried. */
  private static final String NAMING_LABELS =
      "NAME|REGION|ARN|URL|FILE|FOLDER|TEXT|KEY|KEY=VALUE|FIELD|LETTER|ID|FUNCTION|CLASS|JARS|TABLE"
          + "|QUEUE|STREAM|PACKAGE";

  /** What each command needs to come as far as reading its options. One of the ways must do. */
  private static final Map<String, List<String>> RUNS =
      Map.ofEntries(
          runs("run", "-", "--stream=s --start=trim-horizon"),
          runs("invoke", "--event=../events/bookings.json"),
          runs("put", "s"),
          runs("tail", "s --start=trim-horizon"),
          runs("doctor", "../template.yaml"),
          runs(
              "capacity",
              "s",
              "--throughput=1MB/s --record-size=1KB --peak-factor=2 --peak-hours=1",
              "--records-per-second=1 --record-size=1KB"),
          runs("replay", "s --function=f --start=trim-horizon --export=NEW"),
          runs("dlq list", "q"),
          runs("dlq show", "q 3f9a1c07be52"),
          runs("dlq export", "q --file=NEW"),
          runs("dlq delete", "q --yes"),
          runs("dlq redrive", "q --handler=dev.weir.samples.BookingHandler --consumer=c"),
          runs("parked retry", "k --table=t --queue=q"),
          runs("parked give-up", "k --table=t --queue=q"));

  private final RefusingAws aws = new RefusingAws("AccessDeniedException");
  private final CommandLine parser =
      Weir.parser(
          new Terminal(
              InputStream.nullInputStream(),
              OutputStream.nullOutputStream(),
              OutputStream.nullOutputStream()));
  private final List<CommandLine> commands = withSubcommands(parser).toList();
  private final Map<List<String>, Optional<String>> tried = new HashMap<>();
  private final List<String> refusals = new ArrayList<>();
  private int examples;

  @TempDir private Path folder;

  DocumentedExamplesTest() throws IOException {}

  @AfterEach
  void stop() {
    aws.close();
  }

  @Test
  void theManualAndTheHelp() throws IOException {
    try (Stream<Path> docs = Files.walk(Path.of("../docs"))) {
      for (Path page : Stream.concat(Stream.of(Path.of("../README.md")), docs).toList()) {
        if (page.toString().endsWith(".md")) {
          checkPage(page.toString(), Files.readString(page));
        }
      }
    }
    assertThat(examples).as("examples found in the manual").isGreaterThan(200);
    examples = 0;
    commands.forEach(this::checkHelp);

    assertThat(refusals).isEmpty();
    assertThat(examples).as("examples found in the help").isGreaterThan(100);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "```sh\nweir parked retry k \\\n  --wait 4sec  # soon\n```",
        "```console\n$ ./weir tail s | weir put s --keyfield id\n```",
        "Run `weir dlq\nlists`.",
        "Run `redrive --partly`.",
        "Add `--no-such-option`.",
        "Add `--retention 7w`.",
        "| `--wait LENGTH` | Default: `2h` |"
      })
  void aWrongExampleIsFound(String page) {
    checkPage("page", page);

    assertThat(refusals).hasSize(1);
  }

  /** Otherwise a run that ended before it read the option would pass any example. */
  @Test
  void eachRunReadsTheValueThatItIsGiven() {
    for (CommandLine command : commands) {
      for (OptionSpec option : command.getCommandSpec().options()) {
        if (hasSyntax(option)) {
          assertThat(refusalOf(command, option, "nonsense"))
              .as("%s %s", nameOf(command), option.longestName())
              .hasValueSatisfying(refusal -> assertThat(refusal).contains("nonsense"));
        }
      }
    }
  }

  private void checkPage(String page, String markdown) {
    for (String code : ManualText.code(markdown)) {
      ManualText.commands(code).forEach(words -> checkCommand(page, words));
      if (code.matches("(?:--[a-z]|-[a-z]\\b).*")) {
        checkOptions(page, commands, ManualText.words(code));
      } else if (code.matches("[a-z -]+ --.*")) {
        // A command without the words before it, as in "redrive --partial".
        String name = " " + code.substring(0, code.indexOf(" --"));
        List<CommandLine> meant =
            commands.stream().filter(command -> (" " + nameOf(command)).endsWith(name)).toList();
        if (!meant.isEmpty()) {
          checkOptions(page, meant, ManualText.words(code.substring(name.length())));
        }
      }
    }
    ManualText.optionsInTables(markdown).forEach(words -> checkOptions(page, commands, words));
  }

  private void checkHelp(CommandLine command) {
    String page = nameOf(command) + " --help";
    ManualText.commands(String.join("\n", command.getCommandSpec().usageMessage().footer()))
        .forEach(words -> checkCommand(page, words));
    for (OptionSpec option : command.getCommandSpec().options()) {
      if (hasSyntax(option)) {
        ManualText.values(String.join(" ", option.description()))
            .forEach(
                value ->
                    checkOptions(page, List.of(command), List.of(option.longestName(), value)));
      }
    }
  }

  private void checkCommand(String page, List<String> words) {
    examples++;
    try {
      ParseResult parsed = parser.parseArgs(Weir.withHelpLast(words.toArray(String[]::new)));
      while (parsed.hasSubcommand()) {
        parsed = parsed.subcommand();
      }
      CommandLine command = parsed.commandSpec().commandLine();
      for (OptionSpec option : parsed.matchedOptions()) {
        for (String value : option.originalStringValues()) {
          refusalOf(command, option, value).ifPresent(why -> refuse(page, words, why));
        }
      }
    } catch (ParameterException e) {
      boolean onlyNamed = nameOf(e.getCommandLine()).equals(String.join(" ", words));
      if (!(onlyNamed && e instanceof MissingParameterException)) {
        refuse(page, words, e.getMessage());
      }
    }
  }

  /** Checks options that the text shows without a whole command. One candidate must take each. */
  private void checkOptions(String page, List<CommandLine> candidates, List<String> words) {
    for (int i = 0; i < words.size(); i++) {
      String name = words.get(i);
      if (!name.matches("--?[a-z].*") || OF_OTHER_TOOLS.contains(name)) {
        continue;
      }
      examples++;
      String value = i + 1 < words.size() ? words.get(i + 1) : null;
      Optional<String> refusal = Optional.of("no command has " + name);
      for (CommandLine command : candidates) {
        OptionSpec option = command.getCommandSpec().optionsMap().get(name);
        if (option != null && refusal.isPresent()) {
          refusal = value == null ? Optional.empty() : refusalOf(command, option, value);
        }
      }
      refusal.ifPresent(why -> refuse(page, words, why));
    }
  }

  private Optional<String> refusalOf(CommandLine command, OptionSpec option, String value) {
    if (!hasSyntax(option) || value.equals(option.paramLabel())) {
      return Optional.empty();
    }
    return tried.computeIfAbsent(
        List.of(nameOf(command), option.longestName(), value),
        unused -> run(command, option.longestName() + "=", value));
  }

  private Optional<String> run(CommandLine command, String option, String value) {
    StringBuilder refusal = new StringBuilder();
    for (String needed : RUNS.get(nameOf(command))) {
      List<String> args = new ArrayList<>(ManualText.words(nameOf(command) + " " + needed));
      args.removeIf(arg -> arg.startsWith(option));
      args.replaceAll(arg -> arg.replace("NEW", folder.resolve(UUID.randomUUID() + "").toString()));
      args.add(option + value);
      if (command.getCommandSpec().findOption("--endpoint-url") != null) {
        args.addAll(List.of("--region=us-east-1", "--endpoint-url=" + aws.url()));
      }
      Run run = Run.inProcess(new byte[0], args.toArray(String[]::new));
      if (run.code() != 2) {
        return Optional.empty();
      }
      refusal.append(run.err());
    }
    return Optional.of(refusal.toString());
  }

  private void refuse(String page, List<String> words, String why) {
    refusals.add(page + ": " + String.join(" ", words) + ": " + why);
  }

  private static boolean hasSyntax(OptionSpec option) {
    return (option.arity().max() > 0 && !option.paramLabel().matches(NAMING_LABELS))
        || option.longestName().equals("--ignore");
  }

  private static String nameOf(CommandLine command) {
    return command.getCommandSpec().qualifiedName().replaceFirst("weir ?", "");
  }

  private static Stream<CommandLine> withSubcommands(CommandLine command) {
    return Stream.concat(
        Stream.of(command),
        command.getSubcommands().values().stream()
            .flatMap(DocumentedExamplesTest::withSubcommands));
  }

  private static Map.Entry<String, List<String>> runs(String command, String... ways) {
    return Map.entry(command, List.of(ways));
  }
}
