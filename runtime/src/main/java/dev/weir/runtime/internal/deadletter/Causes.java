package dev.weir.runtime.internal.deadletter;

import dev.weir.DeadLetter;
import dev.weir.runtime.internal.decode.Withheld;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns an exception into the bounded chain that a dead letter keeps. */
public final class Causes {
  private static final int MAX_CAUSES = 8;
  private static final int MAX_FRAMES = 10;
  private static final int MESSAGE_SIZE = 2048;
  private static final int NAME_SIZE = 256;
  private static final int BRIEF_CAUSES = 3;
  private static final int BRIEF_MESSAGE_SIZE = 300;
  private static final int BRIEF_NAME_SIZE = 150;
  // An overridden getCause() can make a new exception on every call.
  private static final int MAX_WALK = 1000;

  private Causes() {}

  /**
   * Returns the exception and its causes, outermost first, or nothing for null. Of a chain longer
   * than eight, the first seven and the root are kept. Never throws, whatever the exception's own
   * methods do.
   */
  public static List<DeadLetter.Cause> of(@Nullable Throwable thrown) {
    List<Throwable> chain = new ArrayList<>();
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable link = thrown;
        link != null && chain.size() < MAX_WALK && seen.add(link);
        link = orNull(link::getCause)) {
      chain.add(link);
    }
    int withheldFrom = 0;
    while (withheldFrom < chain.size() && !(chain.get(withheldFrom) instanceof Withheld)) {
      withheldFrom++;
    }
    Set<Throwable> withheld = Collections.newSetFromMap(new IdentityHashMap<>());
    withheld.addAll(chain.subList(withheldFrom, chain.size()));
    chain.removeIf(Withheld.class::isInstance);
    return ends(chain, MAX_CAUSES).stream()
        .map(link -> clip(describe(link, withheld.contains(link))))
        .toList();
  }

  /** Brings a chain from any source within the bounds of {@link #of}: about 40 KB as JSON. */
  static List<DeadLetter.Cause> clip(List<DeadLetter.Cause> causes) {
    return ends(causes, MAX_CAUSES).stream().map(Causes::clip).toList();
  }

  /** Returns the first two of a chain and its root, without stacks: at most 1.5 KB as JSON. */
  public static List<DeadLetter.Cause> inBrief(List<DeadLetter.Cause> causes) {
    List<DeadLetter.Cause> brief = new ArrayList<>();
    for (DeadLetter.Cause cause : ends(causes, BRIEF_CAUSES)) {
      String message = cause.message();
      brief.add(
          new DeadLetter.Cause(
              Clip.to(BRIEF_NAME_SIZE, cause.type()),
              message == null ? null : Clip.to(BRIEF_MESSAGE_SIZE, message),
              List.of()));
    }
    return brief;
  }

  private static DeadLetter.Cause clip(DeadLetter.Cause cause) {
    String message = cause.message();
    return new DeadLetter.Cause(
        Clip.to(NAME_SIZE, cause.type()),
        message == null ? null : Clip.to(MESSAGE_SIZE, message),
        cause.stack().stream().limit(MAX_FRAMES).map(frame -> Clip.to(NAME_SIZE, frame)).toList());
  }

  private static <T> List<T> ends(List<T> chain, int most) {
    if (chain.size() <= most) {
      return chain;
    }
    List<T> kept = new ArrayList<>(chain.subList(0, most - 1));
    kept.add(chain.get(chain.size() - 1));
    return kept;
  }

  private static DeadLetter.Cause describe(Throwable link, boolean withholdsMessage) {
    List<String> frames =
        orNull(
            () ->
                Arrays.stream(link.getStackTrace())
                    .limit(MAX_FRAMES)
                    .map(StackTraceElement::toString)
                    .toList());
    return new DeadLetter.Cause(
        link.getClass().getName(),
        withholdsMessage ? null : orNull(link::getMessage),
        frames == null ? List.of() : frames);
  }

  private static <T> @Nullable T orNull(Supplier<@Nullable T> usersCode) {
    try {
      return usersCode.get();
    } catch (Throwable broken) {
      // A record must get its letter even if its exception cannot describe itself.
      return null;
    }
  }
}
