package org.jadios.spark.hadoop;

import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.UsageException;
import org.jadios.core.CoreProvider;
import org.jadios.storage.Storage;
import org.jadios.storage.StoragePath;
import org.jadios.storage.http.HttpStorage;
import org.jadios.storage.http.HttpsStorage;
import org.jspecify.annotations.Nullable;

/** Where a dataset is, and the settings to open it with. The driver makes it from a table's options, and sends it to the tasks. */
public final class DatasetAddress implements Serializable {
    private static final long serialVersionUID = 1;

    private final URI location;

    /** Hadoop's settings in the session. A local path needs none. */
    @SuppressWarnings("serial")
    private final Map<String, String> hadoopSettings;

    @SuppressWarnings("serial")
    private final Map<String, String> parameters;

    private transient volatile @Nullable StoragePath stored;

    private DatasetAddress(URI location, Map<String, String> hadoopSettings, Map<String, String> parameters) {
        this.location = location;
        this.hadoopSettings = hadoopSettings;
        this.parameters = parameters;
    }

    /**
     * Takes the options {@code path} and {@code parameters}, on the driver. As for Spark's own formats, a path without a scheme
     * lies in Hadoop's default file system, and every option is also a setting of Hadoop.
     */
    public static DatasetAddress of(CaseInsensitiveStringMap options) {
        String path = options.get("path");
        if (path == null || path.isEmpty()) {
            throw new UsageException(
                    options.containsKey("paths")
                            ? "A jadios table has one path. Name a series with %T, or make a union of tables."
                            : "A jadios table needs the path of a dataset");
        }
        Configuration configuration = SparkSession.active().sessionState().newHadoopConf();
        options.asCaseSensitiveMap().forEach((key, value) -> {
            if (value != null) {
                configuration.set(key, value);
            }
        });
        URI location = isWeb(path) ? parseWeb(path) : qualify(path, configuration);
        Map<String, String> settings = new HashMap<>();
        if (!isLocal(location) && !isWeb(path)) {
            configuration.forEach(setting -> settings.put(setting.getKey(), setting.getValue()));
        }
        return new DatasetAddress(location, settings, parseParameters(options.getOrDefault("parameters", "")));
    }

    private static URI qualify(String path, Configuration configuration) {
        var given = new org.apache.hadoop.fs.Path(path);
        try {
            return given.getFileSystem(configuration).makeQualified(given).toUri();
        } catch (IOException e) {
            throw HadoopStorage.failure("reach the file system of", path, e);
        }
    }

    /** Hadoop's file system for the web tells no file's size, and takes a token in the query for a part of the name. */
    private static URI parseWeb(String url) {
        try {
            return new URI(url);
        } catch (URISyntaxException e) {
            // Its message has the whole URL.
            throw new UsageException(
                    "The path is not a valid URL: %s at index %s".formatted(e.getReason(), e.getIndex()));
        }
    }

    private static boolean isWeb(String location) {
        return location.startsWith("http://") || location.startsWith("https://");
    }

    private static boolean isLocal(URI location) {
        return "file".equals(location.getScheme());
    }

    private static Map<String, String> parseParameters(String text) {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (String pair : text.split(",", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                parameters.put(
                        pair.substring(0, equals).strip(),
                        pair.substring(equals + 1).strip());
            } else if (!pair.isBlank()) {
                throw new UsageException("The option 'parameters' takes Key=Value,Key=Value, and not '" + text + "'");
            }
        }
        return parameters;
    }

    /** Returns the dataset in its storage. Local files and the web are reached directly, and all others through Hadoop. */
    public StoragePath storagePath() {
        StoragePath known = stored;
        if (known == null) {
            if (isLocal(location)) {
                known = StoragePath.of(Path.of(location.getPath()));
            } else if (isWeb(location.toString())) {
                Storage web = location.getScheme().equals("https") ? new HttpsStorage() : new HttpStorage();
                known = web.path(location);
            } else {
                Configuration configuration = new Configuration(false);
                hadoopSettings.forEach(configuration::set);
                known = HadoopStorage.of(location, configuration).path(location);
            }
            stored = known;
        }
        return known;
    }

    /** Returns the path by which the public API opens the dataset. */
    public Path path() {
        return storagePath().toPath();
    }

    /** Returns a new IO that has the given parameters, and over them those of the option {@code parameters}. */
    public AdiosIO newIO(Map<String, String> defaults) {
        // Adios.create would search Spark's hundreds of jars for this provider, in every task.
        AdiosIO io = new CoreProvider().create(Communicator.self(), null).declareIO("spark");
        defaults.forEach(io::setParameter);
        parameters.forEach(io::setParameter);
        return io;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DatasetAddress that
                && location.equals(that.location)
                && parameters.equals(that.parameters);
    }

    @Override
    public int hashCode() {
        return location.hashCode();
    }

    @Override
    public String toString() {
        return storagePath().toString();
    }
}
