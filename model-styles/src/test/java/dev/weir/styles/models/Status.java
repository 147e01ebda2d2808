package dev.weir.styles.models;

import com.fasterxml.jackson.annotation.JsonProperty;

public enum Status {
  NEW,
  CHECKED_IN,
  @JsonProperty("no-show")
  NO_SHOW
}
