package dev.weir.cli.parked;

import dev.weir.cli.console.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code weir parked}: the commands for a consumer's parked keys. */
@Command(
    name = "parked",
    header = "Look at parked keys, try them now, or give up their records.",
    description = "All of these are safe while the function runs.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "  weir parked list --table \"$TABLE\" --queue \"$QUEUE\"",
      "  weir parked show tenant-7",
      "  weir parked retry --all"
    })
public final class ParkedCommand {
  private ParkedCommand() {}

  /** Returns the command with its subcommands. */
  public static CommandLine create(Terminal terminal) {
    return new CommandLine(new ParkedCommand())
        .addSubcommand(new ListCommand(terminal))
        .addSubcommand(new ShowCommand(terminal))
        .addSubcommand(new RetryCommand(terminal))
        .addSubcommand(new GiveUpCommand(terminal));
  }
}
