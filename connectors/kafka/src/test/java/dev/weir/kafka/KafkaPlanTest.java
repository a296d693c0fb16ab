package dev.weir.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.PlanOutcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class KafkaPlanTest extends TopicFixture {
  @Test
  void aPlanShowsNewMessagesAndLeavesThemToTheRun() {
    project.contract("clicks", topic.from() + CLICKS);
    topic.send("{'id': 1, 'page': 'a'}");
    project.run(0);
    topic.send("{'id': 2, 'page': 'b'}", "broken");

    PlanOutcome plan = PlanOutcome.of(project);
    assertThat(plan.afterRun().rows("clicks")).containsExactly("1|a", "2|b");
    assertThat(plan.afterRun().rows("quarantine.clicks")).hasSize(1);
    project.run(0);
    assertThat(clicks()).containsExactly("1|a", "2|b");
    assertThat(quarantine()).hasSize(1);
  }
}
