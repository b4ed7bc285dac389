package org.jadios.spark.hadoop;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jadios.AdiosException;
import org.jadios.core.engine.LockFiles;
import org.jadios.storage.ByteSource;
import org.jadios.storage.FileStatus;
import org.jadios.storage.InputFile;
import org.jadios.storage.Interrupts;
import org.jadios.storage.StoragePath;
import org.jadios.storage.Upload;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a file in HDFS if it is unchanged. HDFS has no such request, so this builds one from renames, which are atomic:
 *
 * <ol>
 *   <li>The new content is written, under a name of its own, in a folder of its own beside the file.
 *   <li>That folder is renamed to the file's <em>turn</em>, which fails while another upload has it.
 *   <li>If the file has the expected version, the content is renamed out of the turn and over the file.
 * </ol>
 *
 * An upload that has waited long enough takes the turn by deleting it. The content of its holder goes with it, so a holder that
 * was only frozen fails at its last rename. No upload can therefore come between another's check and its commit.
 */
final class HdfsUpload implements Upload {
    private static final String PREFIX = LockFiles.PREFIX + "upload-";
    private static final String TURN = "turn";
    private static final String IDENTITY = "user.jadios.identity";

    /** A turn takes three requests. Taking it away too early is safe, and only fails the other upload. */
    private static final Duration LONGEST_TURN = Duration.ofSeconds(5);

    private static final int PIECE = 1 << 20;

    private final DistributedFileSystem fileSystem;
    private final HadoopPath target;
    private final @Nullable Object version;
    private final String identity;
    private final String name = UUID.randomUUID().toString().replace("-", "");
    private final HadoopPath folder;
    private final NavigableMap<Integer, Range> parts = new ConcurrentSkipListMap<>();
    private volatile boolean hasFolder;

    private record Range(StoragePath file, long position, long length) {}

    HdfsUpload(DistributedFileSystem fileSystem, HadoopPath target, @Nullable Object version, String identity) {
        this.fileSystem = fileSystem;
        this.target = target;
        this.version = version;
        this.identity = identity;
        folder = folderNamed(name);
    }

    private HadoopPath folderNamed(String label) {
        return (HadoopPath) target.resolveSibling(PREFIX + label + "-" + target.name());
    }

    /** Returns the identity that an upload has given the file of the given number, or else that number. */
    static String identityOf(DistributedFileSystem fileSystem, long fileId) {
        try {
            // By its name the file may be another already.
            byte[] given = fileSystem
                    .getXAttrs(new Path("/.reserved/.inodes/" + fileId))
                    .get(IDENTITY);
            return given == null ? Long.toString(fileId) : new String(given, StandardCharsets.UTF_8);
        } catch (IOException goneOrNoAttributes) {
            // At worst a reader then takes a dataset that has grown for one that was replaced, and fails.
            return Long.toString(fileId);
        }
    }

    /** Returns the uploads whose folders lie in the given one. */
    static List<Upload.Unfinished> leftIn(HadoopPath parent) {
        return parent.list().stream()
                .filter(entry -> entry.name().startsWith(PREFIX) && entry.name().indexOf('-', PREFIX.length()) > 0)
                .<Upload.Unfinished>map(entry -> new Left((HadoopPath) entry))
                .toList();
    }

    /** Returns whether a path is the folder of an upload, which is deleted with all that it holds. */
    static boolean isFolder(HadoopPath path) {
        return path.name().startsWith(PREFIX);
    }

    private record Left(HadoopPath folder) implements Upload.Unfinished {
        @Override
        public StoragePath path() {
            return folder.resolveSibling(folder.name().substring(folder.name().indexOf('-', PREFIX.length()) + 1));
        }

        @Override
        public void discard() {
            folder.delete();
        }
    }

    private synchronized OutputStream create(String file) throws IOException {
        if (!hasFolder) {
            hasFolder = true;
            folder.createFolder();
        }
        return HdfsFile.create(fileSystem, new Path(folder.path(), file));
    }

    private static void copy(ByteSource content, OutputStream out) throws IOException {
        byte[] piece = new byte[(int) Math.min(PIECE, content.size())];
        for (long done = 0; done < content.size(); done += piece.length) {
            int count = (int) Math.min(piece.length, content.size() - done);
            content.read(done, ByteBuffer.wrap(piece, 0, count));
            out.write(piece, 0, count);
        }
    }

    @Override
    public void sendPart(int number, ByteSource content) {
        try (OutputStream out = create("part-" + number)) {
            copy(content, out);
        } catch (IOException e) {
            throw HadoopStorage.failure("write", target, e);
        }
        parts.put(number, new Range(folder.resolve("part-" + number), 0, content.size()));
    }

    @Override
    public void copyPart(int number, long position, long length) {
        parts.put(number, new Range(target, position, length));
    }

    @Override
    public @Nullable Object commit(ByteSource content) {
        try {
            try (OutputStream out = create(name)) {
                copy(content, out);
            }
            return publish();
        } catch (IOException e) {
            throw HadoopStorage.failure("replace", target, e);
        }
    }

    @Override
    public @Nullable Object commitParts() {
        if (!hasVersion(target.status())) {
            return null;
        }
        try {
            try (OutputStream out = create(name)) {
                for (Range part : parts.values()) {
                    copy(part, out);
                }
            }
            for (Range part : parts.values()) {
                if (!part.file.equals(target)) {
                    part.file.delete();
                }
            }
            return publish();
        } catch (IOException e) {
            throw HadoopStorage.failure("replace", target, e);
        }
    }

    private static void copy(Range part, OutputStream out) throws IOException {
        byte[] piece = new byte[(int) Math.min(PIECE, part.length)];
        try (InputFile in = part.file.openInput()) {
            for (long done = 0; done < part.length; done += piece.length) {
                ByteBuffer into = ByteBuffer.wrap(piece, 0, (int) Math.min(piece.length, part.length - done));
                in.read(part.position + done, into);
                if (into.hasRemaining()) {
                    throw new AdiosException(part.file + " became shorter while it was being copied");
                }
                out.write(piece, 0, into.position());
            }
        }
    }

    private boolean hasVersion(@Nullable FileStatus status) {
        return Objects.equals(version, status == null ? null : status.version());
    }

    private @Nullable Object publish() throws IOException {
        HadoopPath content = (HadoopPath) folder.resolve(name);
        fileSystem.setXAttr(content.path(), IDENTITY, identity.getBytes(StandardCharsets.UTF_8));
        FileStatus stored = content.status();
        if (stored == null) {
            throw new FileNotFoundException(content + " was removed");
        }
        Path turn = folderNamed(TURN).path();
        take(turn);
        HadoopPath waiting = new HadoopPath(target.storage(), new Path(turn, name));
        boolean replaced = false;
        try {
            if (hasVersion(target.status())) {
                if (version != null) {
                    waiting.copyPermissionsFrom(target);
                }
                fileSystem.rename(waiting.path(), target.path(), Options.Rename.OVERWRITE);
                replaced = true;
            }
        } finally {
            giveUp(turn, replaced ? null : waiting.path());
        }
        return replaced ? stored.version() : null;
    }

    private void take(Path turn) throws IOException {
        long since = System.nanoTime();
        while (true) {
            try {
                fileSystem.rename(folder.path(), turn, Options.Rename.NONE);
                hasFolder = false;
                return;
            } catch (FileAlreadyExistsException taken) {
                if (System.nanoTime() - since > LONGEST_TURN.toNanos()) {
                    fileSystem.delete(turn, true);
                    since = System.nanoTime();
                } else {
                    pause();
                }
            }
        }
    }

    private static void pause() {
        try {
            Thread.sleep(10);
        } catch (InterruptedException e) {
            throw Interrupts.failure(e);
        }
    }

    private void giveUp(Path turn, @Nullable Path unused) {
        try {
            if (unused != null) {
                fileSystem.delete(unused, false);
            }
            fileSystem.delete(turn, false);
        } catch (IOException anothersOrLeft) {
            // Either the turn has been taken away, and holds another's content, or the next upload will do that.
        }
    }

    @Override
    public void close() {
        if (hasFolder) {
            hasFolder = false;
            folder.delete();
        }
    }
}
