package dev.weir.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ClaimFormatTest {
  private static final String STREAM = "arn:aws:kinesis:us-east-1:123456789012:stream/payments";
  private static final String SHARD = STREAM + "/shardId-000000000003";
  private static final String DIGEST = "/0123456789abcdef";

  private final ClaimFormat format = new ClaimFormat("ledger");

  private Claim claimOf(String id) {
    return format.claimOf(() -> id, null);
  }

  @ParameterizedTest
  @CsvSource({
    "49590338271490256608559692538361571095921575989136588898.0.0, 76c225591ee3ca0649590338271490256608559692538361571095921575989136588898a0a00123456789abcdef",
    "7.12.30, 76c225591ee3ca067a12a30f0123456789abcdef",
    "0.0.0, 76c225591ee3ca060a0a0f0123456789abcdef"
  })
  void versionOneOfARecordsClaimIsFrozen(String position, String claim) {
    assertThat(HexFormat.of().formatHex(claimOf(SHARD + "/" + position + DIGEST).bytes))
        .isEqualTo(claim);
  }

  @Test
  void everyPartOfAnIdCountsAndSoDoesTheConsumer() {
    String id = SHARD + "/11.1.1" + DIGEST;

    assertThat(
            List.of(
                claimOf(id),
                claimOf(id.replace("payments", "refunds")),
                claimOf(STREAM + "/shardId-000000000004/11.1.1" + DIGEST),
                claimOf(SHARD + "/1.11.1" + DIGEST),
                claimOf(SHARD + "/1.1.11" + DIGEST),
                claimOf(SHARD + "/1.1.1" + DIGEST),
                claimOf(SHARD + "/11.1.1/1123456789abcdef"),
                new ClaimFormat("other").claimOf(() -> id, null)))
        .doesNotHaveDuplicates()
        .startsWith(claimOf(id));
  }

  @Test
  void aShardsClaimsSortByTheirKinesisRecords() {
    assertThat(
            List.of("1079.0.0", "1080.0.0", "1080.10.0", "1081.0.0", "9000.0.0").stream()
                .map(position -> claimOf(SHARD + "/" + position + DIGEST))
                .toList())
        .isSorted();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "half of \ud83d"})
  void aKeyThatCouldStandForSeveralGivesWayToTheId(String key) {
    String id = SHARD + "/1.0.0" + DIGEST;

    assertThat(format.claimOf(() -> id, key)).isEqualTo(claimOf(id));
  }
}
