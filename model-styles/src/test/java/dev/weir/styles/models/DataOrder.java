package dev.weir.styles.models;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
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
import lombok.Data;

@Data
public class DataOrder {
  private String id;
  private String note;
  private char grade;
  private byte flags;
  private short floor;
  private int nights;
  private long sequence;
  private float weight;
  private double rate;
  private Integer guests;
  private Long version;
  private Double score;
  private BigInteger serial;
  private BigDecimal price;
  private boolean active;
  private boolean isRefund;
  private Boolean paid;
  private Boolean isGift;
  private String aBC;
  private int xValue;
  private String URL;
  private String e;
  private Status status;
  private UUID guestId;
  private URI link;
  private byte[] token;
  private Optional<String> coupon;
  private Optional<Instant> cancelledAt;
  private List<Line> lines;
  private Set<Status> history;
  private Map<String, BigDecimal> fees;
  private Map<String, Object> extras;
  private Payment payment;
  private List<Payment> refunds;
  private Instant bookedAt;
  private LocalDate night;
  private LocalTime checkIn;
  private LocalDateTime printedAt;
  private OffsetDateTime paidAt;
  private ZonedDateTime arrivesAt;
  private Duration hold;
  private YearMonth billed;
  private Date updated;

  @JsonProperty("hotel_ref")
  private String hotel;

  @JsonProperty("E")
  private long eventTime;

  @JsonAlias("room_no")
  private String room;

  @JsonIgnore private int tries;

  @JsonFormat(pattern = "dd.MM.yyyy")
  private LocalDate due;

  @JsonFormat(pattern = "yyyy-MM-dd HH:mm:ss.SSS")
  private Date exported;

  @JsonFormat(shape = JsonFormat.Shape.STRING)
  private BigDecimal tax;

  @JsonFormat(shape = JsonFormat.Shape.NUMBER)
  private boolean smoking;

  @JsonFormat(shape = JsonFormat.Shape.NUMBER)
  private Status previous;

  @JsonFormat(shape = JsonFormat.Shape.NUMBER_INT)
  private Instant seenAt;
}
