package dev.weir.cli.doctor;

import static dev.weir.cli.doctor.TemplateDoctorTest.assertFinds;
import static dev.weir.cli.doctor.TemplateDoctorTest.changed;
import static dev.weir.cli.doctor.TemplateDoctorTest.check;
import static dev.weir.cli.doctor.TemplateDoctorTest.resource;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FailurePathDoctorTest {
  private static final String TO_QUEUE = "Type: SQS, Destination: !GetAtt Failed.Arn";

  @ParameterizedTest(name = "{0} becomes {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Pointers: | # | unrescued-destination
          Queue: !GetAtt Failed.Arn | Enabled: false, Queue: !GetAtt Failed.Arn | unrescued-destination
          Queue: !GetAtt Failed.Arn | Queue: !GetAtt Letters.Arn | unrescued-destination
          Queue: !GetAtt Failed.Arn | Queue: !ImportValue failed | unknown-value
          Arn, FunctionResponseTypes: [ReportBatchItemFailures] | Arn | unrescued-destination
          RescueHandler | OtherHandler | unrescued-destination
          RescueHandler | RescueHandler::handleRequest |
          Handler: dev | ImageUri: dev | unknown-value
          Timeout: 120 | ReservedConcurrentExecutions: 0 | unrescued-destination
          SQS, Destination: !GetAtt Failed.Arn | SNS, Destination: !Ref Topic | unrescued-destination
          SQS, Destination: !GetAtt Failed.Arn | SNS, Destination: !ImportValue t | unrescued-destination unknown-value
          SQS, Destination: !GetAtt Failed.Arn | S3, Destination: !GetAtt Bucket.Arn |
          SQS, Destination: !GetAtt Failed.Arn | S3, Destination: "arn:aws:s3:::elsewhere" | unknown-value
          Destination: !GetAtt Failed.Arn | Destination: "arn:aws-cn:sqs:cn-north-1:1:sns" | unknown-value
          Destination: !GetAtt Failed.Arn | Destination: !ImportValue failed | unknown-value
          Failed: { | Failed: { Condition: Never, | no-failure-destination
          Type: SQS, Destination | Destination | no-destination-grant
          Type: SQS, Destination | Type: SNS, Destination | no-destination-grant
          Type: SQS, Destination: !GetAtt Failed.Arn | Destination: !Ref Topic | unrescued-destination no-destination-grant
          Type: SQS, Destination: !GetAtt Failed.Arn | Destination: !ImportValue failed | unknown-value
          Letters.QueueName | Failed.QueueName | no-dead-letter-grant
          SQSSendMessagePolicy | SQSPollerPolicy | no-dead-letter-grant
          SQSSendMessagePolicy: { QueueName: !GetAtt Letters.QueueName } | AmazonSQSFullAccess | unknown-value
          Timeout: 60 | Role: !ImportValue role | unknown-value
          AWSLambdaBasicExecutionRole | Statement: { Effect: Deny, Action: "sqs:*", Resource: "*" } | no-destination-grant no-dead-letter-grant
          AWSLambdaBasicExecutionRole | Statement: { Effect: Deny, Action: "sqs:*", Resource: "*", Condition: { Bool: {} } } | unknown-value
          DelaySeconds: 0 | KmsMasterKeyId: !Ref Spare | unknown-value
          DelaySeconds: 0 | KmsMasterKeyId: alias/aws/sqs |
          MessageRetentionPeriod: 1209600, | `` | short-dead-letter-retention
          1209600 | 1209599 | short-dead-letter-retention
          1209600 | !Ref Given | unknown-value
          DelaySeconds: 0 | RedrivePolicy: { maxReceiveCount: 5 } | dead-letter-redrive-policy
          DelaySeconds: 0 | RedrivePolicy: !If [Never, { maxReceiveCount: 5 }, !Ref AWS::NoValue] |
          DelaySeconds: 0 | RedriveAllowPolicy: { redrivePermission: denyAll } |
          URL: !Ref Letters | URL: !Ref Topic | no-dead-letter-queue
          URL: !Ref Letters | URL: !GetAtt Topic.TopicArn | no-dead-letter-queue
          URL: !Ref Letters | URL: "arn:aws:sns:eu-west-1:1:letters" | no-dead-letter-queue
          URL: !Ref Letters | URL: "https://sns.eu-west-1.amazonaws.com/1/letters" | no-dead-letter-queue
          URL: !Ref Letters | URL: !Ref Gone | no-dead-letter-queue
          URL: !Ref Letters | URL: !ImportValue letters | unknown-value
          Letters: { | Letters: { Condition: Never, | no-dead-letter-queue
          Timeout: 60 | ReservedConcurrentExecutions: 0 | zero-concurrency
          Timeout: 60 | ReservedConcurrentExecutions: 1 |
          Timeout: 60 | ReservedConcurrentExecutions: !Ref Given | unknown-value
          MemorySize: 1024 | ReservedConcurrentExecutions: 0 | zero-concurrency unrescued-destination
          ShardCount: 1 | MaxRecordSizeInKiB: 4608 | oversized-records
          ShardCount: 1 | MaxRecordSizeInKiB: 4607 |
          """)
  void oneChangeToSamGivesItsFindings(String old, String now, String expected) throws IOException {
    assertFinds(check(changed(sam(), old, now)), expected);
  }

  @ParameterizedTest(name = "{0} becomes {1}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          Value: aws/ | Value: aws/lambda/ |
          Value: aws/ | Value: uploads/ | unrescued-destination
          Value: aws/ | Value: aws/lambda/0a1b | unknown-value
          Name: prefix, Value: aws/ | Name: suffix, Value: .json | unrescued-destination
          ObjectCreated:* | ObjectCreated:Put |
          ObjectCreated:* | ObjectRemoved:* | unrescued-destination
          BucketName: !Ref Bucket | BucketName: other | unrescued-destination
          QueueArn: !GetAtt Notices.Arn | QueueArn: !GetAtt Letters.Arn | unrescued-destination
          QueueConfigurations | TopicConfigurations | unrescued-destination
          FunctionName: !Ref Rescue | FunctionName: elsewhere | unknown-value
          !GetAtt Bucket.Arn, "/*" | !GetAtt Bucket.Arn, "/aws/lambda/*" |
          !GetAtt Bucket.Arn, "/*" | !GetAtt Bucket.Arn, "/other/*" | no-destination-grant
          !GetAtt Bucket.Arn, "/*" | "arn:aws:s3:::other", "/*" | no-destination-grant
          !GetAtt Bucket.Arn, "/*" | "arn:aws:s3:::", !Ref Bucket, "/*" |
          "s3:List*", | `` | no-destination-grant
          Roles: [!Ref Role] | Roles: [other] | no-destination-grant no-dead-letter-grant
          Resource: !GetAtt Letters.Arn | Resource: !GetAtt Notices.Arn | no-dead-letter-grant
          Destination: !GetAtt Bucket.Arn | Destination: !GetAtt Notices.Arn | no-destination-grant
          FunctionName: !Ref Function | FunctionName: elsewhere | unknown-value unknown-value
          Timeout: 60 | ReservedConcurrentExecutions: 0 | zero-concurrency
          """)
  void oneChangeToCdkOutputGivesItsFindings(String old, String now, String expected)
      throws IOException {
    assertFinds(check(changed(resource("failures-cdk.yaml"), old, now)), expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {} | unrescued-destination
          { LambdaConfigurations: [{ Event: "s3:ObjectCreated:*", Function: !GetAtt Rescue.Arn }] } |
          { LambdaFunctionConfigurations: [{ Events: ["s3:ObjectCreated:*"], LambdaFunctionArn: !GetAtt Rescue.Arn }] } |
          { QueueConfigurations: [{ Event: "s3:ObjectCreated:*", Queue: !GetAtt Failed.Arn }] } |
          { QueueConfigurations: [{ Event: "s3:ObjectCreated:*", Queue: !GetAtt Failed.Arn, Filter: { S3Key: { Rules: [{ Name: prefix, Value: x }] } } }] } | unrescued-destination
          !Ref Given | unknown-value
          """)
  void aBucketsOwnNotificationsAreFollowed(String notifications, String expected)
      throws IOException {
    String toBucket = changed(sam(), TO_QUEUE, "Type: S3, Destination: !GetAtt Bucket.Arn");
    String template =
        changed(
            changed(toBucket, "Objects:", "#"),
            "S3::Bucket",
            "S3::Bucket, Properties: { NotificationConfiguration: " + notifications + " }");

    assertFinds(check(template), expected);
  }

  @ParameterizedTest
  @CsvSource({
    "Letters, AWS, unknown-value",
    "Letters, Service, no-dead-letter-grant",
    "Failed, AWS, no-dead-letter-grant"
  })
  void aQueuesOwnPolicyMayStandInForTheRoles(String queue, String principal, String expected)
      throws IOException {
    String policy =
        """
          Senders:
            Type: AWS::SQS::QueuePolicy
            Properties:
              Queues: [!Ref %s]
              PolicyDocument: { Statement: [{ Effect: Allow, Action: "SQS:*", Principal: { %s: x } }] }
        """
            .formatted(queue, principal);

    assertFinds(check(changed(sam(), "- SQSSendMessagePolicy", "#") + policy), expected);
  }

  @Test
  void aRoleThatMayUseTheQueuesKeyIsClean() throws IOException {
    String encrypted = changed(sam(), "DelaySeconds: 0", "KmsMasterKeyId: !Ref Spare");
    String grant = "Statement: { Effect: Allow, Action: 'kms:*', Resource: !GetAtt Spare.Arn }";

    assertFinds(check(changed(encrypted, "AWSLambdaBasicExecutionRole", grant)), "");
    String bySam =
        "KMSDecryptPolicy: { KeyId: !Ref Spare }\n        - KMSEncryptPolicy_v2: { KeyId: !Ref Spare }";
    assertFinds(check(changed(encrypted, "AWSLambdaBasicExecutionRole", bySam)), "");
  }

  @Test
  void whatANestedStackMayHoldIsNotCalledMissing() throws IOException {
    String nested = sam() + "  Inner: { Type: AWS::CloudFormation::Stack }\n";

    assertFinds(check(changed(nested, "Pointers:", "#")), "unknown-value unknown-value");
    assertFinds(
        check(changed(nested, "!Ref Letters", "!GetAtt Inner.Outputs.Letters")),
        "unknown-value unknown-value");
  }

  @Test
  void aMissingGrantIsNamedWithItsQueue() throws IOException {
    String own = Files.readString(Path.of("../template.yaml"));
    Report report = check(changed(own, "sqs:SendMessage", "sqs:PurgeQueue"));

    assertThat(report.findings())
        .extracting(Finding::reason)
        .anyMatch(reason -> reason.contains("lacks sqs:SendMessage on the on-failure destination"))
        .anyMatch(reason -> reason.contains("lacks sqs:SendMessage on the dead-letter queue"));
  }

  @Test
  void theCopyQueueStandsInForNoOtherQueue() throws IOException {
    String own = Files.readString(Path.of("../template.yaml"));

    assertFinds(
        check(own.replace("DEAD_LETTER_QUEUE_URL: !Ref DeadLetterQueue", "OTHER: x")),
        "no-dead-letter-queue");
    assertFinds(
        check(
            own.replace(
                "Queue: !GetAtt FailedBatchQueue.Arn", "Queue: !GetAtt DeadLetterCopyQueue.Arn")),
        "unrescued-destination");
    assertThat(check(own.replace("[!GetAtt DeadLetterQueue.Arn, ", "[")).findings())
        .singleElement()
        .matches(finding -> finding.reason().contains("sqs:SendMessage on the dead-letter queue"));
  }

  private static String sam() throws IOException {
    return resource("failures-sam.yaml");
  }
}
