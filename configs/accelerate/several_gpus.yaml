compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
mixed_precision: bf16  # fp16 on cards older than Ampere
num_machines: 1
num_processes: 2  # one for each GPU; or pass --num_processes
gpu_ids: all
use_cpu: false
