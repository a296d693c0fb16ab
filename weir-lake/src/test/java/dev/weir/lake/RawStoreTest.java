package dev.weir.lake;

import static dev.weir.core.ExitCode.COULD_NOT_RUN;
import static dev.weir.lake.TestLake.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.origin.Topic;
import dev.weir.lake.store.RawCopy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RawStoreTest {
  @TempDir Path temp;
  private TestLake lake;

  @BeforeEach
  void nameTheLake() {
    lake = new TestLake(temp.resolve("project"));
  }

  private static final String SHA_256_OF_ABC =
      "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

  private static RawStore.Bytes abc(boolean isStill) {
    return out -> {
      out.write("abc".getBytes(UTF_8));
      return isStill;
    };
  }

  private Path resolve(String raw) {
    return lake.read(opened -> opened.raw().resolve(raw));
  }

  @Test
  void copyIsKeptUnderItsHashAndRefusedOnceItChanges() throws IOException {
    String raw = "raw/orders/" + SHA_256_OF_ABC + "/a_b.csv";
    lake.write(
        writer ->
            assertThat(writer.lake.raw().keep("orders", "in/a\nb.csv", abc(true), writer.session))
                .contains(new RawCopy(SHA_256_OF_ABC, 3, raw)));
    assertThat(resolve(raw)).hasContent("abc");

    Files.writeString(lake.path(raw), "abd");

    assertRefused(
        () -> resolve(raw), COULD_NOT_RUN, "missing or was changed", "back at " + lake.path(raw));
  }

  @Test
  void fileThatChangesWhileItIsCopiedIsNotKept() {
    lake.write(
        writer ->
            assertThat(writer.lake.raw().keep("orders", "a.csv", abc(false), writer.session))
                .isEmpty());

    assertThat(lake.path("raw")).doesNotExist();
  }

  @Test
  void messagesAreKeptInAFolderForTheirDay() {
    String raw = "raw/orders/2026-03-10/" + SHA_256_OF_ABC + "." + Topic.EXTENSION;

    lake.write(writer -> writer.lake.raw().keepRange("orders", "topic", abc(true), writer.session));

    assertThat(resolve(raw)).hasContent("abc");
  }
}
