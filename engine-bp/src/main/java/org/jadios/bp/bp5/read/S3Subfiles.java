package org.jadios.bp.bp5.read;

import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.core.config.EngineParameter;
import org.jadios.core.config.JsonFields;
import org.jadios.core.config.Settings;
import org.jadios.parameter.ConfigEntry;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The data files of a dataset that ADIOS2 wrote with {@code DataFileTransport=awssdk}. Its {@code s3.json} names a server and a
 * bucket. The keys begin with the dataset's path as the program gave it, less any leading dots and slashes. A data file is one
 * object {@code data.N}, or the objects {@code data.N.0}, {@code data.N.1} and so on, one after another.
 *
 * <p>Requests go to the server that the user has set for S3, and never to one that only the dataset names.
 */
public final class S3Subfiles {
    /** The parameter that says with what the keys begin, for a dataset that is opened by another path than it was written. */
    public static final EngineParameter<String> PREFIX = new EngineParameter<>("S3Prefix", "", ConfigEntry::value);

    private static final int LONGEST_SIDECAR = 64 * 1024;

    private final StoragePath prefix;
    private Map<String, Long> sizes;

    private S3Subfiles(StoragePath prefix) {
        this.prefix = prefix;
        sizes = prefix.fileSizes();
    }

    static S3Subfiles of(Bp5Folder folder, @Nullable Settings settings) {
        StoragePath sidecar = folder.s3Sidecar();
        Map<String, String> fields = JsonFields.of(sidecar.readStart(LONGEST_SIDECAR), sidecar.toString());
        String bucketName = fields.getOrDefault("bucket", "");
        if (!"1".equals(fields.get("version")) || !bucketName.matches("[\\w.-]+")) {
            throw new UnsupportedException(sidecar + " does not have version 1 and the name of a bucket");
        }
        StoragePath bucket = StoragePath.ofUrl("s3://" + bucketName);
        bucket.checkReaches(fields.getOrDefault("endpoint", ""), sidecar);
        String given = settings == null ? "" : settings.get(PREFIX);
        String path = folder.path().nativePath().isPresent()
                ? folder.path().toString()
                : folder.path().name();
        S3Subfiles files = new S3Subfiles(bucket.resolve(given.isEmpty() ? path.replaceFirst("^[./]+", "") : given)
                .cached());
        if (files.sizes.keySet().stream().noneMatch(name -> name.startsWith("data."))) {
            throw new NotFoundException(
                    ("%s says that the data files are on S3, but %s has none. Set the parameter %s to the"
                                    + " path by which ADIOS2 wrote the dataset")
                            .formatted(sidecar, files.prefix, PREFIX.name()));
        }
        return files;
    }

    synchronized StoragePath subfile(long number) {
        StoragePath whole = prefix.resolve("data." + number);
        return sizes.containsKey(whole.name()) ? whole : new JoinedObjects(whole, this);
    }

    /** Returns where the pieces of a data file end in it, as far as none is missing. Lists again if they end before an offset. */
    synchronized long[] endsOfPieces(String name, long needed) {
        long[] ends = endsOfPieces(name);
        if (ends.length == 0 || ends[ends.length - 1] < needed) {
            sizes = prefix.fileSizes();
            return endsOfPieces(name);
        }
        return ends;
    }

    private long[] endsOfPieces(String name) {
        long[] ends = IntStream.iterate(0, piece -> sizes.containsKey(name + "." + piece), piece -> piece + 1)
                .mapToLong(piece -> sizes.getOrDefault(name + "." + piece, 0L))
                .toArray();
        Arrays.parallelPrefix(ends, Long::sum);
        return ends;
    }
}
