import java.io.BufferedReader;
import java.io.InputStreamReader;
import org.apache.sysds.api.DMLScript;

/** Runs SystemDS once for each line of tab-separated arguments, to spare each a JVM's start. */
public class Server {
    public static void main(String[] unused) throws Exception {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in));
        for (String request; (request = requests.readLine()) != null;) {
            String verdict = "failed";
            try {
                // DMLScript.main() calls this too, but hides what it throws.
                if (DMLScript.executeScript(request.split("\t")))
                    verdict = "succeeded";
            } catch (Throwable error) {
                for (Throwable cause = error; cause != null; cause = cause.getCause())
                    System.out.println(cause);
            }
            System.out.println("\0" + verdict);
        }
        System.exit(0);
    }
}
