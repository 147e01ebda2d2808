package dev.weir.testing.simulation;

import static dev.weir.testing.simulation.Scenarios.keys;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.HandlerOptions;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class PatienceTest {
  @Test
  void itStillDoublesWhenPoisonAfterIsZero() {
    HandlerOptions options = HandlerOptions.builder().poisonAfter(Duration.ZERO).build();

    SimulationResult result =
        new Simulation(() -> new Scenarios.Idle(options), 200, keys(10, 1))
            .faults(new Faults().outage(new Outage(Duration.ZERO, Duration.ofMinutes(5))))
            .run(1);

    assertThat(result.deadLettered()).hasSizeBetween(1, 12);
    assertThat(result.handled()).hasSize(200 - result.deadLettered().size());
  }
}
