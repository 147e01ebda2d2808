package dev.weir.styles.models;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.YearMonth;
import java.util.UUID;
import lombok.Builder;
import lombok.Data;
import lombok.Value;
import lombok.extern.jackson.Jacksonized;

/** A hierarchy with a subtype in each of three styles. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Payment.Card.class, name = "card"),
  @JsonSubTypes.Type(value = Payment.Transfer.class, name = "transfer"),
  @JsonSubTypes.Type(value = Payment.Voucher.class, name = "voucher")
})
public sealed interface Payment {
  record Card(String last4, YearMonth expires, BigDecimal amount) implements Payment {}

  @Data
  final class Transfer implements Payment {
    private String IBAN;
    private boolean isInstant;
    private Instant sentAt;
  }

  @Value
  @Builder
  @Jacksonized
  class Voucher implements Payment {
    UUID code;
    double xRate;
    boolean isUsed;
  }
}
