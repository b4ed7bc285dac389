package org.jadios.tests.memory;

import static org.jadios.tests.memory.RefusingProvider.refusal;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Arrays;
import java.util.Set;

/** A file system whose paths are only names with the scheme of a test's storage. Any file access through them fails. */
public final class NameOnlyFileSystem extends FileSystem {
    static final NameOnlyFileSystem INSTANCE = new NameOnlyFileSystem(InMemoryStorage.SCHEME);

    private final FileSystemProvider provider;

    public NameOnlyFileSystem(String scheme) {
        provider = new RefusingProvider(scheme);
    }

    /** Returns a path of this file system that is spelt like an ordinary one. */
    public Path wrap(Path name) {
        return (Path)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Path.class}, new Name(this, name));
    }

    /** Has an ordinary path do the work on names. */
    private record Name(NameOnlyFileSystem names, Path spelling) implements InvocationHandler {
        @Override
        public Object invoke(Object path, Method method, Object[] arguments)
                throws ReflectiveOperationException, URISyntaxException {
            return switch (method.getName()) {
                case "getFileSystem" -> names;
                case "toUri" -> new URI(names.provider.getScheme(), null, spelling.toString(), null);
                case "toFile", "toRealPath", "register", "iterator" -> throw refusal();
                default -> {
                    Object result = method.invoke(
                            spelling,
                            arguments == null
                                    ? null
                                    : Arrays.stream(arguments).map(Name::unwrap).toArray());
                    yield result instanceof Path name ? names.wrap(name) : result;
                }
            };
        }

        private static Object unwrap(Object argument) {
            return argument instanceof Proxy && Proxy.getInvocationHandler(argument) instanceof Name name
                    ? name.spelling
                    : argument;
        }
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public Path getPath(String first, String... more) {
        return wrap(Path.of(first, more));
    }

    @Override
    public String getSeparator() {
        return "/";
    }

    @Override
    public void close() {
        throw refusal();
    }

    @Override
    public boolean isOpen() {
        throw refusal();
    }

    @Override
    public boolean isReadOnly() {
        throw refusal();
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        throw refusal();
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        throw refusal();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        throw refusal();
    }

    @Override
    public PathMatcher getPathMatcher(String pattern) {
        throw refusal();
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        throw refusal();
    }

    @Override
    public WatchService newWatchService() {
        throw refusal();
    }
}
