package dev.weir.core.reference;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class KeyTest {
  @Test
  void aKeyWithoutADescriptionStopsTheGenerator() {
    Key owner = new Key("owner", "Who answers for it.", Shapes.TEXT);
    assertThatThrownBy(() -> Key.select(List.of("owner", "steward"), owner))
        .hasMessageContaining("'steward' has no description");
  }
}
