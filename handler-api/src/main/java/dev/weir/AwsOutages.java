package dev.weir;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ways in which the AWS SDK for Java, version 1 or 2, says that no record would succeed. */
final class AwsOutages {
  private static final Set<String> CODES =
      Set.of(
          // Access is denied.
          "AccessDenied",
          "AccessDeniedException",
          "AuthorizationError",
          "UnauthorizedOperation",
          "KMSAccessDenied",
          "KMSAccessDeniedException",
          "KMS.AccessDeniedException",
          "KmsAccessDenied",
          // The KMS key of the queue, stream, topic or bucket cannot be used.
          "KMSDisabled",
          "KMSDisabledException",
          "KMS.DisabledException",
          "KmsDisabled",
          "KMSInvalidState",
          "KMSInvalidStateException",
          "KMS.KMSInvalidStateException",
          "KMS.InvalidStateException",
          "KmsInvalidState",
          // The credentials are no good.
          "ExpiredToken",
          "ExpiredTokenException",
          "InvalidAccessKeyId",
          "InvalidClientTokenId",
          "InvalidSignatureException",
          "InvalidToken",
          "MissingAuthenticationToken",
          "MissingAuthenticationTokenException",
          "RequestExpired",
          "RequestTimeTooSkewed",
          "UnrecognizedClientException",
          // There is nowhere to write to.
          "AWS.SimpleQueueService.NonExistentQueue",
          "QueueDoesNotExist",
          "NoSuchBucket");

  /** Elsewhere the missing resource may be one that the record names, such as a secret. */
  private static final Set<String> SERVICES_OF_TABLES_AND_STREAMS =
      Set.of("dynamodb", "dynamodbv2", "kinesis", "firehose", "kinesisfirehose", "timestreamwrite");

  private AwsOutages() {}

  static boolean include(Link link) {
    if (link.isA("SdkServiceException")) {
      Object code = link.get("awsErrorDetails", "errorCode");
      return (link.get("isThrottlingException") instanceof Boolean throttled && throttled)
          || isOutage(link, link.get("statusCode"), code);
    }
    if (link.isA("AmazonServiceException")) {
      Object code = link.get("getErrorCode");
      return String.valueOf(code).contains("Throttl")
          || isOutage(link, link.get("getStatusCode"), code);
    }
    // The same class stands for a read that timed out. A refused connection shows in its cause.
    return link.isA("SdkClientException")
        && link.says(
            "Unable to load credentials",
            "Unable to load AWS credentials",
            "Unable to load region",
            "Unable to execute HTTP request: Acquire operation took longer");
  }

  private static boolean isOutage(Link link, @Nullable Object status, @Nullable Object code) {
    int http = status instanceof Integer number ? number : 0;
    if (http >= 500 || http == 429) {
      return true;
    }
    if (code == null) {
      return http == 403; // The answer to a HEAD request has no body to hold a code.
    }
    // A record can name a key that was deleted on purpose, and would wait for ever.
    if (code.toString().contains("InvalidState")
        && String.valueOf(link.error().getMessage()).contains("deletion")) {
      return false;
    }
    return switch (code.toString()) {
      case "ResourceNotFoundException" -> isAboutTableOrStream(link);
      case "TransactionCanceledException" -> wasCancelledByThrottling(link.error());
      case "DisabledException" -> link.isFrom(".services.kms.model");
      default -> CODES.contains(code.toString());
    };
  }

  private static boolean isAboutTableOrStream(Link link) {
    return SERVICES_OF_TABLES_AND_STREAMS.stream()
        .anyMatch(service -> link.isFrom(".services." + service + ".model"));
  }

  /** DynamoDB's message lists a reason for each item of the transaction. */
  private static boolean wasCancelledByThrottling(Throwable error) {
    String reasons = String.valueOf(error.getMessage());
    return reasons.contains("ThrottlingError") || reasons.contains("ProvisionedThroughputExceeded");
  }
}
