package org.jadios.hdf5.parse;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jadios.NotFoundException;
import org.jadios.UnsupportedException;
import org.jadios.core.config.EngineParameter;
import org.jadios.core.config.Settings;
import org.jadios.storage.InputFile;
import org.jadios.storage.StoragePath;
import org.jadios.storage.remote.RefusedException;
import org.jspecify.annotations.Nullable;

/**
 * Finds the other files that an HDF5 file names: in external links, as the sources of virtual datasets, and as external storage.
 * They must lie in the folder tree of the file that the user opened, or in one that the user allows, so that a stranger's file
 * cannot read private ones. Thread-safe.
 */
public final class LinkedFiles {
    /** The parameter that allows a second folder tree. */
    public static final EngineParameter<Optional<Path>> FOLDER =
            new EngineParameter<>("LinkFolder", Optional.empty(), entry -> Optional.of(entry.location()));

    private final Hdf5File main;
    private final List<StoragePath> folders = new ArrayList<>();
    private final Map<StoragePath, Hdf5File> opened = new HashMap<>();
    private final Map<Reference, StoragePath> found = new HashMap<>();

    private record Reference(StoragePath from, String name) {}

    LinkedFiles(Hdf5File main, @Nullable Settings settings) {
        this.main = main;
        StoragePath real = main.path().realPath();
        opened.put(real, main);
        folders.add(real.parent());
        if (settings != null) {
            settings.get(FOLDER)
                    .ifPresent(folder -> folders.add(StoragePath.of(folder).realPath()));
        }
    }

    /** Opens the file at the end of a {@link Hdf5File#route}. */
    public Hdf5File open(List<String> route) {
        Hdf5File file = main;
        for (String name : route) {
            file = open(file, name);
        }
        return file;
    }

    /** Opens an HDF5 file that another one names. */
    synchronized Hdf5File open(Hdf5File from, String name) {
        StoragePath path = find(from, name);
        Hdf5File file = opened.get(path);
        if (file == null) {
            file = new Hdf5File(from, name, path);
            opened.put(path, file);
        }
        return file;
    }

    /**
     * Returns the real path of a file that an HDF5 file names. As in HDF5, a relative name starts at that file's folder or else
     * at the working directory, and an absolute name that leads nowhere is taken to have moved to that folder.
     *
     * @throws NotFoundException if there is no such file
     * @throws UnsupportedException if it lies outside the allowed folders
     */
    public synchronized StoragePath find(Hdf5File from, String name) {
        Reference reference = new Reference(from.path(), name);
        StoragePath real = found.get(reference);
        if (real != null) {
            return real;
        }
        StoragePath path = sibling(from, name);
        if (!path.isFile() && isAbsolute(name)) {
            path = sibling(from, name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1));
        } else if (!path.isFile() && from.path().nativePath().isPresent()) {
            path = StoragePath.of(Path.of(name));
        }
        if (!path.isFile()) {
            checkNotRefused(path);
            throw new NotFoundException("the file " + name + ", to which " + from.path() + " refers, is missing");
        }
        real = path.realPath();
        if (!isAllowed(real)) {
            throw new UnsupportedException(
                    ("%s refers to %s, which lies outside the folder %s. If you trust it, set the"
                                    + " parameter %s to a folder that holds %s")
                            .formatted(from.path(), name, folders.get(0), FOLDER.name(), real));
        }
        found.put(reference, real);
        return real;
    }

    /** A server that denies access hides whether a file exists, and so where a series of sources ends. */
    private static void checkNotRefused(StoragePath path) {
        if (path.nativePath().isEmpty()) {
            try (InputFile input = path.openInput()) {
                long unused = input.size();
            } catch (NotFoundException missing) {
                // The caller says which file refers to it.
            } catch (RefusedException e) {
                throw new UnsupportedException(String.valueOf(e.getMessage()), e);
            }
        }
    }

    /** Returns whether a file is found without being taken to have moved. */
    boolean liesAsNamed(Hdf5File from, String name) {
        return !isAbsolute(name) || sibling(from, name).isFile();
    }

    private static StoragePath sibling(Hdf5File from, String name) {
        try {
            return from.path().realPath().resolveSibling(name);
        } catch (InvalidPathException e) {
            throw new NotFoundException(from.path() + " refers to " + name + ", which cannot name a file here", e);
        }
    }

    private static boolean isAbsolute(String name) {
        return name.startsWith("/") || name.startsWith("\\") || name.indexOf(':') == 1;
    }

    /** A URL is compared as it is printed, without password and query. The local root allows those too. */
    private boolean isListed(StoragePath candidate) {
        if (folders.contains(candidate)) {
            return true;
        }
        if (candidate.nativePath().isPresent() || folders.size() < 2) {
            return false;
        }
        StoragePath allowed = folders.get(1);
        return allowed.nativePath().isPresent()
                ? allowed.parent() == null && candidate.parent() == null
                : allowed.toString().equals(candidate.toString());
    }

    private boolean isAllowed(StoragePath real) {
        for (StoragePath part = real; part != null; part = part.parent()) {
            if (isListed(part)) {
                return true;
            } else if (part.parent() != null && part.name().equals("..")) {
                // A storage without symbolic links leaves a path as it is.
                return false;
            }
        }
        return false;
    }
}
