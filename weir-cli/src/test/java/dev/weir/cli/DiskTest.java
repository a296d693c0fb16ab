package dev.weir.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.pipeline.fixture.NightlyDeliveries;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs on the disk of {@code .ci/faulty-disk.c}, which {@code .ci/faults} loads into this process.
 */
@Tag("slow")
@Tag("faulty-disk")
@Timeout(600)
class DiskTest {
  private static final long UNLIMITED = -1;

  private final Path disk = Path.of(System.getenv("FAULTY_DISK"));
  private CommandLineProject project;
  private NightlyDeliveries shop;
  private Path lake;

  @BeforeEach
  void createShop() throws IOException {
    project = new CommandLineProject(Files.createTempDirectory(disk.resolve("files"), "project"));
    shop = new NightlyDeliveries(project, project::run);
    lake = project.root().resolve("lake");
  }

  /** Sets the number of writes that still succeed, and returns the number that was left. */
  private long setRoom(long writes) throws IOException {
    try (RandomAccessFile room = new RandomAccessFile(disk.resolve("room").toFile(), "rw")) {
      long left = Long.reverseBytes(room.readLong());
      room.seek(0);
      room.write(ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putLong(writes).array());
      return left;
    }
  }

  @Test
  void fullDiskAtAnyPointLeavesTheLastReleaseWhole() throws IOException {
    shop.deliver();
    shop.finish();
    shop.deliver();
    int failures = 0;
    // Past the commit the disk fills during the report, whose backlog grows with each such run.
    int reports = 5;
    for (long room = 0, left = 0; left == 0 && reports > 0; room += 4) {
      setRoom(room);
      CommandLineProject.Result result = project.weir("run");
      left = setRoom(UNLIMITED);
      int published = shop.publishedNights();
      if (result.exit() == 0) {
        assertThat(published).isEqualTo(shop.nights());
        reports--;
        shop.deliver();
      } else {
        failures++;
        assertThat(result.exits(3).out() + result.err())
            .containsPattern("No space left on device|disk is full");
        assertThat(published).as(result.err()).isEqualTo(shop.nights() - 1);
      }
      shop.lapseLease();
    }
    shop.finish();
    assertThat(failures).isGreaterThan(20);
    System.out.println("The disk filled up at " + failures + " points of a run");
  }

  @Test
  void everyFileAndItsNameAreSyncedBeforeACommit() throws IOException {
    shop.deliver();
    shop.finish();
    shop.deliver();
    shop.finish();
    project.weir("clean", "--keep", "1").exits(0);

    Set<Path> unsynced = new HashSet<>();
    Set<Path> uncommitted = new HashSet<>();
    Set<Path> committed = new HashSet<>();
    for (String line : Files.readAllLines(disk.resolve("journal"))) {
      String[] event = line.split("\t", -1);
      Path path = Path.of(event[1]);
      if (event[0].equals("sync")) {
        unsynced.remove(path);
        if (path.equals(lake.resolve("catalog.db-wal"))) {
          assertThat(unsynced).filteredOn(this::isKept).isEmpty();
          committed.addAll(uncommitted);
          uncommitted.clear();
        }
        continue;
      }
      if (event[0].equals("write")
          || (event[0].equals("rename") && unsynced.remove(Path.of(event[2])))) {
        unsynced.add(path);
      }
      if (isKept(path) && !path.equals(lake) && uncommitted.add(path)) {
        unsynced.add(path.getParent());
      }
    }
    assertThat(committed)
        .containsAll(project.files("lake").keySet().stream().filter(this::isKept).toList());
  }

  private boolean isKept(Path path) {
    return path.startsWith(lake)
        && !lake.relativize(path).toString().matches("(work|docs|\\.gitignore|catalog\\.db).*");
  }
}
