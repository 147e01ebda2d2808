package dev.weir;

/** See {@link FailureClassifier#standard()}. Libraries that Weir lacks are known by name. */
final class StandardClassifier implements FailureClassifier {
  static final FailureClassifier INSTANCE = new StandardClassifier();

  private StandardClassifier() {}

  @Override
  public Kind classify(Throwable failure) {
    for (Link link : Link.chainOf(failure)) {
      Kind kind = kindOf(link);
      if (kind != Kind.UNKNOWN) {
        return kind;
      }
    }
    return Kind.UNKNOWN;
  }

  /** Judges one exception without its causes. */
  static Kind kindOf(Link link) {
    if (link.error() instanceof PoisonRecordException) {
      return Kind.POISON;
    }
    boolean outage =
        link.error() instanceof OutageException
            || isBrokenDeployment(link)
            || link.hasName(StandardClassifier::meansThrottled)
            || NetworkOutages.include(link)
            || DatabaseOutages.include(link)
            || ServiceOutages.include(link)
            || AwsOutages.include(link);
    return outage ? Kind.OUTAGE : Kind.UNKNOWN;
  }

  private static boolean isBrokenDeployment(Link link) {
    // Jackson also blames the type when a record repeats a field after the constructor has run.
    return link.error() instanceof LinkageError
        || (link.isA("InvalidDefinitionException")
            && link.error().getClass().getName().contains("jackson")
            && !link.says("No fallback setter"));
  }

  private static boolean meansThrottled(String name) {
    return name.contains("Throttl")
        || name.contains("TooManyRequests")
        || name.contains("ProvisionedThroughputExceeded")
        || name.contains("RequestLimitExceeded");
  }
}
