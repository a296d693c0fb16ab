package dev.weir.lake.store;

import dev.weir.core.WeirException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;

/** Keeps other users out of a lake's folder, whose files hold sensitive values as they are. */
public final class FolderPermissions {
  private FolderPermissions() {}

  /** Makes the folder of a new lake private, whoever created it. */
  public static void close(Path folder) {
    try {
      var view = Files.getFileAttributeView(folder, PosixFileAttributeView.class);
      if (view != null) {
        view.setPermissions(PosixFilePermissions.fromString("rwx------"));
      }
    } catch (IOException e) {
      throw WeirException.couldNotRun(
          "Cannot start a lake in %s: Weir cannot keep other users out of it, as only its owner may"
              + " change its permissions. Set 'lake' in weir.yml to a new folder inside it.",
          folder);
    }
  }

  /**
   * Makes a lake private that format 1 left open to everyone. One that is shared only with a group,
   * or that belongs to another user, stays as its owner has chosen.
   */
  public static void closeIfOpenToAll(Path folder) {
    try {
      var view = Files.getFileAttributeView(folder, PosixFileAttributeView.class);
      if (view != null
          && view.readAttributes().permissions().contains(PosixFilePermission.OTHERS_EXECUTE)
          && view.getOwner().getName().equals(System.getProperty("user.name"))) {
        view.setPermissions(PosixFilePermissions.fromString("rwx------"));
      }
    } catch (IOException e) {
      throw WeirException.cannot("make " + folder + " private", e);
    }
  }
}
