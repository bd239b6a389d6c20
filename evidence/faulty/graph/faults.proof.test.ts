import { proveFaults } from "../fixtures/prove-faults.js";

proveFaults("graph");
