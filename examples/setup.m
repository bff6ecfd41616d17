% The variables of servo.mdl. With these it is critically damped.
tau = 0.1;
K = 1 / (4 * tau);
