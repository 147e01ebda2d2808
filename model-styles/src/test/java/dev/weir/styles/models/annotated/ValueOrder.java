package dev.weir.styles.models.annotated;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.weir.styles.models.Line;
import dev.weir.styles.models.Payment;
import dev.weir.styles.models.Status;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import lombok.Value;

@Value
public class ValueOrder {
  String id;
  String note;
  char grade;
  byte flags;
  short floor;
  int nights;
  long sequence;
  float weight;
  double rate;
  Integer guests;
  Long version;
  Double score;
  BigInteger serial;
  BigDecimal price;
  boolean active;
  boolean isRefund;
  Boolean paid;
  Boolean isGift;
  String aBC;
  int xValue;
  String URL;
  String e;
  Status status;
  UUID guestId;
  URI link;
  byte[] token;
  Optional<String> coupon;
  Optional<Instant> cancelledAt;
  List<Line> lines;
  Set<Status> history;
  Map<String, BigDecimal> fees;
  Map<String, Object> extras;
  Payment payment;
  List<Payment> refunds;
  Instant bookedAt;
  LocalDate night;
  LocalTime checkIn;
  LocalDateTime printedAt;
  OffsetDateTime paidAt;
  ZonedDateTime arrivesAt;
  Duration hold;
  YearMonth billed;
  Date updated;

  @JsonProperty("hotel_ref")
  String hotel;

  @JsonProperty("E")
  long eventTime;

  @JsonAlias("room_no")
  String room;

  @JsonIgnore int tries;

  @JsonFormat(pattern = "dd.MM.yyyy")
  LocalDate due;

  @JsonFormat(pattern = "yyyy-MM-dd HH:mm:ss.SSS")
  Date exported;

  @JsonFormat(shape = JsonFormat.Shape.STRING)
  BigDecimal tax;

  @JsonFormat(shape = JsonFormat.Shape.NUMBER)
  boolean smoking;

  @JsonFormat(shape = JsonFormat.Shape.NUMBER)
  Status previous;

  @JsonFormat(shape = JsonFormat.Shape.NUMBER_INT)
  Instant seenAt;
}
