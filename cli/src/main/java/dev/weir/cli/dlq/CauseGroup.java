package dev.weir.cli.dlq;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.weir.DeadLetter;
import java.time.Instant;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The letters of one consumer that failed alike.
 *
 * @param oldest the one that was given up first, which serves as the example
 * @param newest when the last one was given up
 * @param count how many there are
 */
record CauseGroup(LetterSummary oldest, Instant newest, int count) {
  private record Kind(@Nullable String consumer, DeadLetter.Reason reason, String wording) {}

  /** Groups letters, largest group first. Causes that differ only in their values are alike. */
  static List<CauseGroup> of(List<LetterSummary> letters) {
    return split(letters, CauseGroup::kindOf)
        .flatMap(CauseGroup::splitByStatus)
        .map(
            alike ->
                new CauseGroup(
                    Collections.min(alike, comparing(LetterSummary::time)),
                    Collections.max(alike, comparing(LetterSummary::time)).time(),
                    alike.size()))
        .sorted(comparing(CauseGroup::count).reversed())
        .toList();
  }

  /**
   * A value that is an HTTP status in every letter tells failures apart, whatever the words around
   * it. Ids take other values too.
   */
  private static Stream<List<LetterSummary>> splitByStatus(List<LetterSummary> alike) {
    BitSet ids = new BitSet();
    for (LetterSummary letter : alike) {
      List<String> values = CauseWording.possibleStatuses(letter.cause());
      IntStream.range(0, values.size()).filter(i -> values.get(i).isEmpty()).forEach(ids::set);
    }
    return split(
        alike,
        letter -> {
          List<String> values = CauseWording.possibleStatuses(letter.cause());
          return IntStream.range(0, values.size())
              .filter(i -> !ids.get(i))
              .mapToObj(values::get)
              .toList();
        });
  }

  private static Stream<List<LetterSummary>> split(
      List<LetterSummary> letters, Function<LetterSummary, Object> by) {
    return letters.stream().collect(groupingBy(by, LinkedHashMap::new, toList())).values().stream();
  }

  private static Kind kindOf(LetterSummary letter) {
    return new Kind(letter.consumer(), letter.reason(), CauseWording.of(letter.cause()));
  }
}
