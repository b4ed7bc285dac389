package org.jadios.storage;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jspecify.annotations.Nullable;

/** Finds the {@link Storage} that serves a user's path or URL, among those on the class path. */
final class StorageRegistry {
    /** The schemes whose URLs escape their special characters. All others name a key as it is, as their own tools do. */
    private static final Set<String> ESCAPED = Set.of("http", "https", "file");

    private StorageRegistry() {}

    /** Takes a path of another file system than the default one. */
    static StoragePath locate(Path path) {
        if (path instanceof BridgedPath bridged) {
            return bridged.stored();
        }
        Storage storage = find(path.getFileSystem().provider().getScheme());
        return storage != null ? storage.path(path.toUri()) : FileSystemPath.ofUserPath(path);
    }

    static StoragePath locate(URI location) {
        String scheme = location.getScheme();
        if (scheme == null) {
            throw new UsageException("A URI needs a scheme, such as s3://, https:// or file://");
        }
        Storage storage = scheme.equalsIgnoreCase("file") ? FileSystemStorage.INSTANCE : find(scheme);
        if (storage == null) {
            throw missing(scheme.toLowerCase(Locale.ROOT));
        }
        if (location.isOpaque()) {
            throw new UsageException("A URL must begin with " + scheme + "://");
        }
        return storage.path(location);
    }

    /** Parses a URL as people type it. The messages leave it out, since it may hold a password. */
    static URI parse(String url) {
        int schemeEnd = url.indexOf("://");
        String scheme = url.substring(0, schemeEnd).toLowerCase(Locale.ROOT);
        String rest = url.substring(schemeEnd + "://".length());
        try {
            if (ESCAPED.contains(scheme)) {
                // A percent sign that begins no escape of a printable character is part of the name, as in d_%06T.bp.
                return new URI(scheme + "://"
                        + rest.replaceAll("%(?![2-9A-Fa-f]\\p{XDigit})", "%25").replace(" ", "%20"));
            }
            int slash = rest.indexOf('/');
            return new URI(
                    scheme,
                    slash < 0 ? rest : rest.substring(0, slash),
                    slash < 0 ? "" : rest.substring(slash),
                    null,
                    null);
        } catch (URISyntaxException e) {
            throw new UsageException("%s://... is not a valid URL: %s".formatted(scheme, e.getReason()));
        }
    }

    private static @Nullable Storage find(String scheme) {
        for (Storage storage : ServiceLoader.load(Storage.class, Storage.class.getClassLoader())) {
            if (storage.scheme().equalsIgnoreCase(scheme)) {
                return storage;
            }
        }
        return null;
    }

    private static UnsupportedException missing(String scheme) {
        if (scheme.equals("s3")) {
            return new UnsupportedException(
                    "s3:// needs a module that is not on the class path: add org.jadios:storage-s3");
        }
        Set<String> known = new TreeSet<>(Set.of("file"));
        for (Storage storage : ServiceLoader.load(Storage.class, Storage.class.getClassLoader())) {
            known.add(storage.scheme());
        }
        return new UnsupportedException(
                "No storage serves %s://. Use one of %s, or mount it as a file system".formatted(scheme, known));
    }
}
