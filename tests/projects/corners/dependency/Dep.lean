import Dep.Deep
import Dep.Notation

/-- Untrusted, so it is read like the project's own. -/
def Dep.shallow : Nat := Dep.deep + 1
theorem Dep.viaAxiom : 1 = 1 := Dep.assumed 1
