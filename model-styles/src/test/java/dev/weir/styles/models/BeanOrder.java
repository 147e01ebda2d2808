package dev.weir.styles.models;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Date;
import java.util.List;
import java.util.Optional;

/** Its accessors are named as an IDE names them, which is not always as Lombok does. */
public class BeanOrder {
  public long sequence;
  public byte[] token;
  public List<Line> lines;
  public Instant bookedAt;
  private String id;
  private double rate;
  private BigDecimal price;
  private boolean active;
  private boolean isRefund;
  private Boolean isGift;
  private String aBC;
  private int xValue;
  private String URL;
  private String e;
  private Optional<String> coupon;
  private Payment payment;
  private Date updated;

  @JsonProperty("E")
  private long eventTime;

  @JsonAlias("room_no")
  private String room;

  @JsonIgnore private int tries;

  @JsonFormat(pattern = "dd.MM.yyyy")
  private LocalDate due;

  public String getId() {
    return id;
  }

  public void setId(String id) {
    this.id = id;
  }

  public double getRate() {
    return rate;
  }

  public void setRate(double rate) {
    this.rate = rate;
  }

  public BigDecimal getPrice() {
    return price;
  }

  public void setPrice(BigDecimal price) {
    this.price = price;
  }

  public boolean isActive() {
    return active;
  }

  public void setActive(boolean active) {
    this.active = active;
  }

  public boolean isRefund() {
    return isRefund;
  }

  public void setRefund(boolean isRefund) {
    this.isRefund = isRefund;
  }

  public Boolean getGift() {
    return isGift;
  }

  public void setGift(Boolean isGift) {
    this.isGift = isGift;
  }

  public String getaBC() {
    return aBC;
  }

  public void setaBC(String aBC) {
    this.aBC = aBC;
  }

  public int getxValue() {
    return xValue;
  }

  public void setxValue(int xValue) {
    this.xValue = xValue;
  }

  public String getURL() {
    return URL;
  }

  public void setURL(String URL) {
    this.URL = URL;
  }

  public String getE() {
    return e;
  }

  public void setE(String e) {
    this.e = e;
  }

  public Optional<String> getCoupon() {
    return coupon;
  }

  public void setCoupon(Optional<String> coupon) {
    this.coupon = coupon;
  }

  public Payment getPayment() {
    return payment;
  }

  public void setPayment(Payment payment) {
    this.payment = payment;
  }

  public Date getUpdated() {
    return updated;
  }

  public void setUpdated(Date updated) {
    this.updated = updated;
  }

  public long getEventTime() {
    return eventTime;
  }

  public void setEventTime(long eventTime) {
    this.eventTime = eventTime;
  }

  public String getRoom() {
    return room;
  }

  public void setRoom(String room) {
    this.room = room;
  }

  public int getTries() {
    return tries;
  }

  public void setTries(int tries) {
    this.tries = tries;
  }

  public LocalDate getDue() {
    return due;
  }

  public void setDue(LocalDate due) {
    this.due = due;
  }
}
