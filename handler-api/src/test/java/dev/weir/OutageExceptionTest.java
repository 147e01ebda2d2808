package dev.weir;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;

class OutageExceptionTest {
  @Test
  void aWaitIsKeptUpToAnHour() {
    assertThat(new OutageException("429", Duration.ofSeconds(7)).retryAfter())
        .hasValue(Duration.ofSeconds(7));
    assertThat(new OutageException("429", ChronoUnit.FOREVER.getDuration()).retryAfter())
        .hasValue(Duration.ofHours(1));
  }

  @Test
  void aTimeThatIsMissingOrPastIsNoWait() {
    assertThat(new OutageException("429", (Duration) null).retryAfter()).isEmpty();
    assertThat(new OutageException("429", Duration.ZERO).retryAfter()).isEmpty();
    assertThat(new OutageException("429", Duration.ofSeconds(-1)).retryAfter()).isEmpty();
    assertThat(new OutageException("503").retryAfter()).isEmpty();
  }
}
