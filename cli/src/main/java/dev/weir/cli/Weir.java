package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cli.aws.AwsFailures;
import dev.weir.cli.capacity.CapacityCommand;
import dev.weir.cli.console.CommandFailure;
import dev.weir.cli.console.EscapingOutputStream;
import dev.weir.cli.console.Terminal;
import dev.weir.cli.dlq.DlqCommand;
import dev.weir.cli.dlq.ReplayCommand;
import dev.weir.cli.doctor.DoctorCommand;
import dev.weir.cli.invoke.InvokeCommand;
import dev.weir.cli.local.Version;
import dev.weir.cli.parked.ParkedCommand;
import dev.weir.cli.put.PutCommand;
import dev.weir.cli.run.RunCommand;
import dev.weir.cli.scaffold.NewCommand;
import dev.weir.cli.tail.TailCommand;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code weir} command. */
@Command(
    name = "weir",
    description = "Tools for AWS Lambda functions that consume Kinesis.",
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    scope = ScopeType.INHERIT,
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  weir run events/bookings.ndjson",
      "  weir new orders",
      "  weir doctor template.yaml",
      "  weir put orders --key-field customerId < orders.ndjson",
      "  weir tail orders --start trim-horizon --exit",
      "  weir dlq list --stack orders",
      "  weir help dlq redrive"
    })
public final class Weir {
  private static final int SHUTDOWN_SECONDS = 2;

  private Weir() {}

  /** Runs one command and ends the process, whatever threads a handler has left running. */
  @SuppressWarnings("SystemConsoleNull") // Only Java 22 to 24 always have one.
  public static void main(String[] args) {
    OutputStream stdout = new FileOutputStream(FileDescriptor.out);
    // Java finds no console once the output goes to a file, so the launcher looks too.
    boolean watched = System.console() != null || Boolean.getBoolean("weir.terminal");
    int code =
        run(new Terminal(System.in, stdout, System.err).withSignals().watched(watched), args);
    // A handler's shutdown hook may wait for threads that never end.
    CompletableFuture.delayedExecutor(SHUTDOWN_SECONDS, TimeUnit.SECONDS, Runnable::run)
        .execute(() -> Runtime.getRuntime().halt(code));
    System.exit(code);
  }

  /**
   * Runs one command and returns its exit code. {@code System.out} and {@code System.err} lead to
   * standard error from then on, since a handler's threads can print after the command is over.
   */
  static int run(Terminal terminal, String... args) {
    // SLF4J otherwise warns on every run whose handler brings no logging provider.
    System.getProperties().putIfAbsent("slf4j.internal.verbosity", "ERROR");
    PrintWriter err = terminal.err();
    PrintStream handlerOutput = new PrintStream(new EscapingOutputStream(err), false, UTF_8);
    System.setOut(handlerOutput);
    System.setErr(handlerOutput);
    return parser(terminal).execute(withHelpLast(args));
  }

  static CommandLine parser(Terminal terminal) {
    return new CommandLine(new Weir())
        .addSubcommand(new RunCommand(terminal))
        .addSubcommand(new InvokeCommand(terminal))
        .addSubcommand(new PutCommand(terminal))
        .addSubcommand(new TailCommand(terminal))
        .addSubcommand(new DoctorCommand(terminal))
        .addSubcommand(new CapacityCommand(terminal))
        .addSubcommand(new NewCommand(terminal))
        .addSubcommand(DlqCommand.create(terminal))
        .addSubcommand(new ReplayCommand(terminal))
        .addSubcommand(ParkedCommand.create(terminal))
        .addSubcommand(new CompletionCommand(terminal))
        .setOut(terminal.helpOutput())
        .setErr(terminal.err())
        .setSeparator("=")
        .setExpandAtFiles(false)
        .setParameterExceptionHandler((e, unused) -> refuseUsage(e))
        .setExecutionStrategy(
            parsed -> {
              try {
                return new CommandLine.RunLast().execute(parsed);
              } finally {
                terminal.clearStatus();
              }
            })
        .setExecutionExceptionHandler(Weir::fail);
  }

  /** Makes {@code help dlq list} and {@code dlq help list} mean {@code dlq list --help}. */
  static String[] withHelpLast(String[] args) {
    List<String> words = new ArrayList<>(List.of(args));
    int at = words.indexOf("help");
    if (at == 0 || (at == 1 && Set.of("dlq", "parked").contains(words.get(0)))) {
      words.remove(at);
      words.add("--help");
    }
    return words.toArray(String[]::new);
  }

  private static int refuseUsage(ParameterException e) {
    CommandLine command = e.getCommandLine();
    String help = command.getCommandSpec().qualifiedName() + " --help";
    return CommandFailure.badInput(e.getMessage() + " (see " + help + ")").report(command.getErr());
  }

  private static int fail(Exception e, CommandLine command, ParseResult parsed) throws Exception {
    if (e instanceof CommandFailure failure) {
      return failure.report(command.getErr());
    }
    if (e instanceof Terminal.ClosedPipe) {
      return 0;
    }
    return CommandFailure.aws(AwsFailures.describe(e).orElseThrow(() -> e))
        .report(command.getErr());
  }
}
