package org.jadios.spark.support;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Local files under another scheme, which only Hadoop can reach, and only with the setting {@code fs.other.impl}. */
public class OtherFileSystem extends RawLocalFileSystem {
    public static final String SCHEME = "other";

    private static final AtomicInteger OPEN_STREAMS = new AtomicInteger();

    /** Returns how many files this process is reading through this file system. */
    public static int openStreams() {
        return OPEN_STREAMS.get();
    }

    @Override
    public FSDataInputStream open(org.apache.hadoop.fs.Path file, int bufferSize) throws IOException {
        FSDataInputStream stream = super.open(file, bufferSize);
        OPEN_STREAMS.incrementAndGet();
        return new FSDataInputStream(stream) {
            @Override
            public void close() throws IOException {
                OPEN_STREAMS.decrementAndGet();
                super.close();
            }
        };
    }

    /** Returns the name of a local file in this file system. */
    public static String url(Path file) {
        return SCHEME + "://" + file.toAbsolutePath();
    }

    @Override
    public String getScheme() {
        return SCHEME;
    }

    @Override
    public URI getUri() {
        return URI.create(SCHEME + ":///");
    }
}
