package dev.weir;

/** The ways in which the clients of Kafka, gRPC and OpenSearch say that no record would succeed. */
final class ServiceOutages {
  private static final Integer TOO_MANY_REQUESTS = 429;

  private ServiceOutages() {}

  static boolean include(Link link) {
    return isKafkaDown(link) || isGrpcUnavailable(link) || isOpenSearchOverloaded(link);
  }

  /** A record can name a partition that does not exist, which times out too. */
  private static boolean isKafkaDown(Link link) {
    return link.isA("KafkaException") && link.isA("TimeoutException") && !link.says("Partition ");
  }

  /** Not {@code RESOURCE_EXHAUSTED}, which is also the answer to a message that is too large. */
  private static boolean isGrpcUnavailable(Link link) {
    return (link.isA("StatusRuntimeException") || link.isA("StatusException"))
        && "UNAVAILABLE".equals(String.valueOf(link.get("getStatus", "getCode")));
  }

  private static boolean isOpenSearchOverloaded(Link link) {
    return link.isFrom(".opensearch")
        && (TOO_MANY_REQUESTS.equals(link.get("status"))
            || TOO_MANY_REQUESTS.equals(link.get("getResponse", "getStatusLine", "getStatusCode")));
  }
}
