package org.jadios.spark.support;

import java.net.URI;
import java.nio.file.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/** Local files under another scheme, which only Hadoop can reach, and only with the setting {@code fs.other.impl}. */
public class OtherFileSystem extends RawLocalFileSystem {
    public static final String SCHEME = "other";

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
