import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.MethodOrdererContext;

/**
 * Puts the methods of a class in the order of mcp-qa's selection. It is compiled without JUnit,
 * so it calls JUnit's methods by their names.
 */
public final class McpQaOrder implements MethodOrderer {
    /** JUnit calls this for each class. */
    public void orderMethods(MethodOrdererContext context) {
        Class<?> type = (Class<?>) call(context, "MethodOrdererContext", "getTestClass");
        // Maven's own name for a test may leave out the package.
        String whole = type.getName() + "#", simple = type.getSimpleName() + "#";
        List<String> order =
                selection().stream()
                        .filter(line -> line.startsWith(whole) || line.startsWith(simple))
                        .map(line -> line.substring(line.indexOf('#') + 1))
                        .collect(Collectors.toList());
        List<?> methods = (List<?>) call(context, "MethodOrdererContext", "getMethodDescriptors");
        methods.sort(Comparator.comparingInt(method -> order.lastIndexOf(nameOf(method))));
    }

    private static List<String> selection() {
        try {
            return Files.readAllLines(Paths.get(System.getProperty("mcpQaOrder")));
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
    }

    private static String nameOf(Object method) {
        return ((java.lang.reflect.Method) call(method, "MethodDescriptor", "getMethod")).getName();
    }

    private static Object call(Object target, String type, String method) {
        try {
            return Class.forName("org.junit.jupiter.api." + type).getMethod(method).invoke(target);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }
}
