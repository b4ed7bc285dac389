package org.jadios.spark.hadoop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.jadios.storage.SequentialOutput;

/** A new file in HDFS, which is written under a hidden name and then renamed. Its folder must exist. */
final class HdfsFile implements SequentialOutput {
    private final DistributedFileSystem fileSystem;
    private final Path target;
    private final Path draft;
    private final FSDataOutputStream stream;
    private final byte[] bytes = new byte[64 << 10];
    private boolean committed;

    HdfsFile(DistributedFileSystem fileSystem, Path target) {
        this.fileSystem = fileSystem;
        this.target = target;
        draft = new Path(target.getParent(), ".jadios-new-" + UUID.randomUUID());
        try {
            stream = create(fileSystem, draft);
        } catch (IOException e) {
            throw HadoopStorage.failure("create", target, e);
        }
    }

    /** Creates a file whose blocks are on the data nodes' disks once it is closed. It makes no folder that was removed come back. */
    static FSDataOutputStream create(DistributedFileSystem fileSystem, Path file) throws IOException {
        return fileSystem.createFile(file).overwrite(false).syncBlock().build();
    }

    @Override
    public void write(ByteBuffer source) {
        try {
            while (source.hasRemaining()) {
                int count = Math.min(bytes.length, source.remaining());
                source.get(bytes, 0, count);
                stream.write(bytes, 0, count);
            }
        } catch (IOException e) {
            throw HadoopStorage.failure("write", target, e);
        }
    }

    @Override
    public void commit() {
        try {
            stream.close();
            fileSystem.rename(draft, target, Options.Rename.OVERWRITE);
            committed = true;
        } catch (IOException e) {
            throw HadoopStorage.failure("finish", target, e);
        }
    }

    @Override
    public void close() {
        if (committed) {
            return;
        }
        try {
            try {
                stream.close();
            } finally {
                fileSystem.delete(draft, false);
            }
        } catch (IOException e) {
            throw HadoopStorage.failure("discard", draft, e);
        }
    }
}
