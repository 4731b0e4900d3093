compute_environment: LOCAL_MACHINE
distributed_type: "NO"
mixed_precision: bf16  # fp16 on cards older than Ampere
num_machines: 1
num_processes: 1
use_cpu: false
