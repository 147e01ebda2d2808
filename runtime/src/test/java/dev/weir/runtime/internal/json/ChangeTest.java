package dev.weir.runtime.internal.json;

import static dev.weir.runtime.internal.decode.Payloads.assertUndecodable;
import static dev.weir.runtime.internal.decode.Payloads.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.amazonaws.services.lambda.runtime.events.DynamodbEvent.DynamodbStreamRecord;
import com.fasterxml.jackson.core.type.TypeReference;
import dev.weir.runtime.Decoders;
import dev.weir.runtime.DynamoDbChange;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangeTest {
  @SuppressWarnings("ArrayRecordComponent")
  record Account(
      String id,
      BigDecimal balance,
      long version,
      Set<String> tags,
      List<Object> mixed,
      Map<String, Integer> limits,
      byte[] photo,
      Instant expiresAt,
      String closed) {}

  private static final String CHANGE =
      """
      {'eventID':'e-1','eventName':'MODIFY','userIdentity':null,'tableName':'accounts',
       'dynamodb':{'ApproximateCreationDateTime':1710028800000123,'Keys':{'id':{'S':'a-1'},'n':{'N':'1.50'}},
        'OldImage':{'id':{'S':'a-1'},'version':{'N':'1'}},
        'NewImage':{'id':{'S':'a-1'},'Balance':{'N':'12345678901234567890.10'},'version':{'N':'9007199254740993'},
         'tags':{'SS':['x']},'mixed':{'L':[{'BOOL':true},{'NS':['1','0.5']}]},'limits':{'M':{'day':{'N':'5'}}},
         'photo':{'B':'Ky84PQ=='},'expires_at':{'N':'1710028800'},'closed':{'NULL':true}}}}
      """;

  private static DynamoDbChange<Account> read(String text) throws Exception {
    return Decoders.json(new TypeReference<DynamoDbChange<Account>>() {}).decode(json(text));
  }

  @Test
  void theImagesAreBoundWithExactNumbers() throws Exception {
    DynamoDbChange<Account> change = read(CHANGE);
    Account now = change.newImage();

    assertThat(List.of(change.tableName(), change.eventId(), change.operation(), change.expired()))
        .containsExactly("accounts", "e-1", DynamoDbChange.Operation.MODIFY, false);
    assertThat(change.time()).isEqualTo("2024-03-10T00:00:00.000123Z");
    assertThat(change.keys()).isEqualTo(Map.of("id", "a-1", "n", new BigDecimal("1.50")));
    assertThat(change.oldImage().version()).isEqualTo(1);
    assertThat(now.photo()).containsExactly(0xFB, 0xFF);
    assertThat(now)
        .isEqualTo(
            new Account(
                "a-1",
                new BigDecimal("12345678901234567890.10"),
                9007199254740993L,
                Set.of("x"),
                List.of(true, List.of(1, new BigDecimal("0.5"))),
                Map.of("day", 5),
                now.photo(),
                Instant.parse("2024-03-10T00:00:00Z"),
                null));
  }

  @Test
  void aRemovalByTimeToLiveSaysSo() throws Exception {
    DynamoDbChange<Account> change =
        read(
            CHANGE
                .replace("MODIFY", "REMOVE")
                .replace("NewImage", "other")
                .replace("null", "{'type':'Service','principalId':'dynamodb.amazonaws.com'}"));

    assertThat(change.expired()).isTrue();
    assertThat(change.newImage()).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "MODIFY|secret|not a change",
        "'Keys'|'k'|not a change",
        "'N':'5'|'N':'secret'|attribute value",
        "'SS'|'secret'|attribute value",
        "Ky84PQ==|secret!|attribute value",
        "{'N':'5'}|5|attribute value",
        "'N':'5'|'N':'5.5'|expected Integer",
        "{'S':'a-1'},'n'|{'NULL':true},'n'|does not fit"
      })
  void aChangeThatIsDamagedIsRefused(String good, String bad, String reason) {
    assertUndecodable(() -> read(CHANGE.replace(good, bad)), reason);
  }

  @Test
  @SuppressWarnings("JavaUtilDate")
  void awsOwnClassGetsItsKeysImagesAndTime() throws Exception {
    DynamodbStreamRecord record = Decoders.json(DynamodbStreamRecord.class).decode(json(CHANGE));

    assertThat(record.getDynamodb().getKeys().get("id").getS()).isEqualTo("a-1");
    assertThat(record.getDynamodb().getNewImage().get("Balance").getN())
        .isEqualTo("12345678901234567890.10");
    assertThat(record.getDynamodb().getNewImage().get("closed").getNULL()).isTrue();
    assertThat(record.getDynamodb().getApproximateCreationDateTime().toInstant())
        .isEqualTo("2024-03-10T00:00:00Z");
  }
}
