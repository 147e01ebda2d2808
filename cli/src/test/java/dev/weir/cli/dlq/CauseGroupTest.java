package dev.weir.cli.dlq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.weir.DeadLetter;
import dev.weir.Position;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CauseGroupTest {
  @Test
  void causesThatDifferOnlyInIdsAreOneGroup() {
    List<CauseGroup> groups =
        CauseGroup.of(
            List.of(
                letter("ours", "a.S3Exception: denied", 1),
                letter("ours", "a.Ec2Exception: denied", 2),
                letter("ours", "booking b-17 has 0 nights", 4),
                letter("ours", "booking 9f3c-aa has 12 nights", 3),
                letter("theirs", "booking b-17 has 0 nights", 5)));

    assertThat(groups)
        .extracting(CauseGroup::count, group -> group.oldest().id(), CauseGroup::newest)
        .containsExactly(
            tuple(2, "id3", Instant.ofEpochSecond(4)),
            tuple(1, "id1", Instant.ofEpochSecond(1)),
            tuple(1, "id2", Instant.ofEpochSecond(2)),
            tuple(1, "id5", Instant.ofEpochSecond(5)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          2 | the API answered HTTP 404 for order 17      | the API answered HTTP 503 for order 17
          1 | the API answered HTTP 404 for order 17      | the API answered HTTP 404 for order 503
          2 | refused (Service: S3, Status Code: 403)     | refused (Service: S3, Status Code: 500)
          2 | the endpoint answered 410                   | the endpoint answered 404
          2 | the endpoint answered 410                   | the endpoint answered 200
          2 | hook 17 came back with a 410                | hook 18 came back with a 404
          2 | delivery failed (503)                       | delivery failed (401)
          2 | the body was {"status":429}                 | the body was {"status":400}
          1 | the endpoint answered 410 for order 17      | the endpoint answered 410 for order 18
          1 | order 404 is unknown                        | order 410 is unknown
          1 | parcel 404 is unknown                       | parcel 77 is unknown
          1 | parcel 101 took 404.5 s                     | parcel 102 took 410.5 s
          2 | 404 Not Found                               | 410 Not Found
          2 | failed with SQLSTATE 23505                  | failed with SQLSTATE 22P02
          1 | no account for ann@example.com              | no account for bob.lee@example.org
          1 | For input string: "abc"                     | For input string: "it's def"
          1 | unknown currency 'XYZ'                      | unknown currency 'ABC'
          2 | null value in column "guest"                | null value in column "nights"
          1 | Key (name)=(Ann Lee) already exists         | Key (name)=(Bob) already exists
          1 | GET https://api.example.com/guests/ann      | GET https://api.example.com/guests/bob
          2 | GET https://rooms.example.com/a             | GET https://rates.example.com/a
          1 | the amount -1.50 is too low at 2026-03-01   | the amount 7 is too low at 2027-01-01
          2 | can't read the guest                        | can't read the hotel
          """)
  void causesAreGroupedAsAPersonWould(int groups, String one, String other) {
    assertThat(CauseGroup.of(List.of(letter("ours", one, 1), letter("ours", other, 2))))
        .hasSize(groups);
  }

  @Test
  void theListedCauseOfOneStatusSelectsNoLetterOfAnother() {
    List<LetterSummary> letters =
        List.of(
            letter("ours", "the endpoint answered 410", 1),
            letter("ours", "the endpoint answered 404", 2),
            letter("ours", "the endpoint answered 410", 3));

    assertThat(CauseGroup.of(letters))
        .map(group -> group.oldest().cause())
        .map(
            cause ->
                new LetterFilter(null, Set.of(), Set.of(), Set.of(), Set.of(), cause, null, null))
        .map(filter -> letters.stream().filter(filter).map(LetterSummary::id).toList())
        .containsExactly(List.of("id1", "id3"), List.of("id2"));
  }

  @Test
  void idsFoldAlthoughSomeLookLikeAStatus() {
    List<LetterSummary> letters =
        IntStream.range(0, 1000)
            .mapToObj(n -> letter("ours", "parcel " + n + " met a " + (n < 600 ? 410 : 404), n))
            .toList();

    assertThat(CauseGroup.of(letters)).map(CauseGroup::count).containsExactly(600, 400);
  }

  private static LetterSummary letter(String consumer, String cause, int second) {
    var origin = new DeadLetter.Origin("s", "0", new Position("1", 0, 0), "k", Instant.EPOCH, true);
    Instant time = Instant.ofEpochSecond(second);
    return new LetterSummary(
        "id" + second, origin, consumer, DeadLetter.Reason.POISON, cause, time, 0);
  }
}
