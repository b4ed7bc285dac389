package org.jadios.hdf5.lib;

import hdf.hdf5lib.H5;
import hdf.hdf5lib.exceptions.HDF5Exception;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.bytedeco.javacpp.Loader;
import org.jadios.AdiosException;
import org.jadios.UnsupportedException;
import org.jadios.storage.StoragePath;

/**
 * Loads the native HDF5 library when a read first needs it, and lets one thread at a time into it.
 */
final class NativeLibrary {
    /** hdf.hdf5lib's own property for the path of its JNI library. */
    private static final String PATH_PROPERTY = "hdf.hdf5lib.H5.hdf5lib";

    private static boolean loaded;

    private NativeLibrary() {}

    static synchronized void load() {
        if (loaded) {
            return;
        }
        String named = System.getProperty(PATH_PROPERTY);
        try {
            if (named == null) {
                Path unpacked = Path.of(Loader.load(org.bytedeco.hdf5.hdf5_java.class));
                String library = unpacked.resolveSibling(System.mapLibraryName("hdf5_java"))
                        .toString();
                System.setProperty(PATH_PROPERTY, library);
            } else {
                // H5 would print a stack trace and carry on.
                System.load(named);
            }
            H5.H5open();
        } catch (LinkageError | HDF5Exception e) {
            throw unusable(e);
        }

        loaded = true;
    }

    private static UnsupportedException unusable(Throwable cause) {
        String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
        return new UnsupportedException(
                ("The native HDF5 library does not load (%s): %s. It is bundled for x86-64 alone; elsewhere install HDF5's"
                                + " Java binding, put its jar first on the class path and name its libhdf5_java with -D%s=PATH")
                        .formatted(platform, cause.getMessage(), PATH_PROPERTY),
                cause);
    }

    /** Runs calls of the library, closes the identifiers that they kept, and words a failure. */
    @SuppressWarnings("LockOnNonEnclosingClassLiteral")
    static void run(String action, StoragePath file, Consumer<NativeHandles> calls) {
        load();
        // The library is not thread-safe, and H5's own methods lock its class.
        synchronized (H5.class) {
            try (NativeHandles ids = new NativeHandles()) {
                calls.accept(ids);
            } catch (LinkageError e) {
                // The library that the user named is of another release than the jar.
                throw unusable(e);
            } catch (HDF5Exception e) {
                // Not kept as the cause: printing one dumps the native error stack.
                throw new AdiosException(
                        "Cannot %s %s: the HDF5 library reports: %s".formatted(action, file, e.getMessage()));
            }
        }
    }

    /** Returns the name under which the library opens a file. */
    static String nameOf(StoragePath file) {
        return file.nativePath()
                .orElseThrow(() -> new UnsupportedException(
                        "the native HDF5 library reaches only the operating system's files, and " + file + " is none"))
                .toString();
    }
}
