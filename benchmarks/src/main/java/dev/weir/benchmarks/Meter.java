package dev.weir.benchmarks;

import java.util.List;
import software.amazon.awssdk.core.SdkField;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.ConsumedCapacity;
import software.amazon.awssdk.services.dynamodb.model.UpdateItemRequest;
import software.amazon.awssdk.services.sqs.model.SqsRequest;

/** Counts the requests that clients make, and the capacity that DynamoDB says they consumed. */
final class Meter implements ExecutionInterceptor {
  private static final List<String> READS = List.of("GetItem", "BatchGetItem", "Query", "Scan");

  /** What was used. The write units include those of the parking gate. */
  record Usage(
      long dynamoDbRequests,
      double readUnits,
      double writeUnits,
      double gateWriteUnits,
      long sqsRequests) {
    static final Usage NONE = new Usage(0, 0, 0, 0, 0);

    Usage plus(Usage more) {
      return new Usage(
          dynamoDbRequests + more.dynamoDbRequests,
          readUnits + more.readUnits,
          writeUnits + more.writeUnits,
          gateWriteUnits + more.gateWriteUnits,
          sqsRequests + more.sqsRequests);
    }
  }

  private Usage usage = Usage.NONE;

  /** Returns what was used since the last call. */
  synchronized Usage take() {
    Usage taken = usage;
    usage = Usage.NONE;
    return taken;
  }

  @Override
  public SdkRequest modifyRequest(Context.ModifyRequest call, ExecutionAttributes attributes) {
    SdkRequest.Builder request = call.request().toBuilder();
    for (SdkField<?> field : ((SdkPojo) request).sdkFields()) {
      if (field.memberName().equals("ReturnConsumedCapacity")) {
        field.set(request, "TOTAL");
      }
    }
    return request.build();
  }

  @Override
  public void beforeTransmission(Context.BeforeTransmission call, ExecutionAttributes attributes) {
    add(call.request() instanceof SqsRequest ? new Usage(0, 0, 0, 0, 1) : new Usage(1, 0, 0, 0, 0));
  }

  @Override
  public void afterExecution(Context.AfterExecution call, ExecutionAttributes attributes) {
    if (call.request() instanceof SqsRequest) {
      return;
    }
    Object consumed = call.response().getValueForField("ConsumedCapacity", Object.class).get();
    List<?> tables = consumed instanceof List<?> list ? list : List.of(consumed);
    double sum = tables.stream().mapToDouble(t -> ((ConsumedCapacity) t).capacityUnits()).sum();
    // DynamoDB bills a unit for a query that finds nothing, and dynalite does not.
    double units = Math.max(1, sum);
    boolean read = READS.contains(attributes.getAttribute(SdkExecutionAttribute.OPERATION_NAME));
    boolean gate =
        call.request() instanceof UpdateItemRequest update
            && update.key().containsValue(AttributeValue.fromS("gate"));
    add(read ? new Usage(0, units, 0, 0, 0) : new Usage(0, 0, units, gate ? units : 0, 0));
  }

  @Override
  public void onExecutionFailure(Context.FailedExecution call, ExecutionAttributes attributes) {
    // Only writes to a header are refused here, and one is smaller than a unit.
    if (call.exception() instanceof ConditionalCheckFailedException) {
      add(new Usage(0, 0, 1, 0, 0));
    }
  }

  private synchronized void add(Usage more) {
    usage = usage.plus(more);
  }
}
